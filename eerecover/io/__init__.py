"""Files in and out: bytes, lines, bracketed trees and the formats that hold them."""
