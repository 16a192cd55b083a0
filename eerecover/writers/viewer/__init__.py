"""Trees as pictures, and the page that shows them."""
