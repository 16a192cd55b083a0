"""Text that arrives in pieces, held for as long as the reader of trees needs it."""

from collections.abc import Iterable

from eerecover.io.brackets.surroundings import LOOK_BACK
from eerecover.trees.limits import MAX_RECOVERED_CHARACTERS


class TextBuffer:
    """The text that has arrived. That before ``position`` has been read, and is kept only to look back at."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self._pieces = iter(pieces)
        self.text = ""
        self.position = 0
        self.ended = False
        self._whole_lines = 0  # where they end

    def extend(self) -> None:
        """Wait for the end of one more line, or for as much of a long line as any tree needs."""
        dropped = max(self.position - LOOK_BACK, 0)
        parts = [self.text[dropped:]]
        size = 0
        for piece in self._pieces:
            parts.append(piece)
            size += len(piece)
            if "\n" in piece or size > MAX_RECOVERED_CHARACTERS:
                break
        else:
            self.ended = True
        self.text = "".join(parts)
        self.position -= dropped
        self._whole_lines = self.text.rfind("\n") + 1

    def has_room(self, start: int) -> bool:
        """Return whether no text that is yet to come can be part of a tree that opens at ``start``."""
        return self.ended or start + MAX_RECOVERED_CHARACTERS < len(self.text)

    def usable_end(self, start: int) -> int:
        """Return how far a tree that opens at ``start`` may be read. Half a line could be misread."""
        return len(self.text) if self.has_room(start) else self._whole_lines

    def settled_end(self) -> int:
        """Return the place before which no tree opens, given that none was found."""
        if self.ended:
            return len(self.text)
        # An opening that later lines may yet show to be a tree's has no ")" after it.
        last_close = self.text.rfind(")", self.position, self._whole_lines)
        undecided = self.text.find("(", max(last_close, self.position), self._whole_lines)
        end = self._whole_lines if undecided < 0 else undecided
        return max(end, self.position, len(self.text) - MAX_RECOVERED_CHARACTERS)

    def take(self, end: int) -> str:
        """Return the text from ``position`` up to ``end``, and count it as read."""
        start = self.position
        self.position = end
        return self.text[start:end]
