"""Pre-trained BERT: words to tokens, tokens to windows, and windows to states.

A *target* is a token whose state is wanted: the mask that stands in a gap.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
import transformers

from eerecover.encoder.bert import load_bert

# The tokens that a window shows before its first target: those of the document's opening, and the latest ones.
_OPENING = 24
_CONTEXT = 48
_WINDOW_TOKENS = 192  # from its first target on
_MAX_WINDOW_TARGETS = 4 * _WINDOW_TOKENS  # several gaps may share a mask
_MAX_WORD_TOKENS = 4  # a longer word, such as an address, loses its middle
_TOKENS_AT_ONCE = 1024
LOWER_LAYERS = 8  # which have no adapters
_ADAPTED_PARTS = (
    "attention.self.query",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)

TokenizedLine = list[list[int]]  # the tokens of each word


class TokenSpan(NamedTuple):
    """A stretch of one document's tokens, and the places of its targets among them, in order."""

    tokens: list[int]
    targets: list[int]


class WordBert:
    """``google-bert/bert-base-chinese`` from the hub or a folder, on a GPU if there is one."""

    def __init__(self, source: str) -> None:
        self.tokenizer, self.model = load_bert(source, transformers.BertForMaskedLM)
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.model.requires_grad_(False).to(self.device)

    def tokenize(self, lines: Sequence[Sequence[str]]) -> list[TokenizedLine]:
        """Return the tokens of each word. A line ends in a word of its own, the separator."""
        words = list({word for line in lines for word in line})
        found = self.tokenizer(words, add_special_tokens=False, split_special_tokens=True)["input_ids"] if words else []
        comma = self.tokenizer.convert_tokens_to_ids("，")
        half = _MAX_WORD_TOKENS // 2
        by_word = {}
        for word, tokens in zip(words, found, strict=True):
            if len(tokens) > _MAX_WORD_TOKENS:
                tokens = tokens[:half] + tokens[-half:]
            by_word[word] = tokens or [comma]  # BERT has no token for a space
        return [[*(by_word[word] for word in line), [self.tokenizer.sep_token_id]] for line in lines]

    def masked_span(
        self, lines: Sequence[TokenizedLine], gaps: Sequence[Sequence[int]], before: Sequence[int] = ()
    ) -> TokenSpan:
        """Join lines, after the tokens ``before`` them, with a mask as the target of each of a line's gaps."""
        span = TokenSpan(list(before), [])
        for line, positions in zip(lines, gaps, strict=True):
            counts = Counter(positions)
            for position, word in enumerate(line):
                if position in counts:
                    span.targets.extend([len(span.tokens)] * counts[position])
                    span.tokens.append(self.tokenizer.mask_token_id)
                span.tokens.extend(word)
        return span

    def windows(self, span: TokenSpan) -> Iterator[TokenSpan]:
        """Yield overlapping parts of a span that BERT can read at once. Each target is in just one."""
        done = 0
        while done < len(span.targets):
            first = span.targets[done]
            start = max(first - _CONTEXT, 0)
            opening = [self.tokenizer.cls_token_id, *span.tokens[: min(_OPENING, start)]]
            end = self._window_end(span.tokens, first)
            upcoming = span.targets[done : done + _MAX_WINDOW_TARGETS]
            targets = [target - start + len(opening) for target in upcoming if target < end]
            done += len(targets)
            yield TokenSpan(opening + span.tokens[start:end], targets)

    def _window_end(self, tokens: list[int], first_target: int) -> int:
        """Return the last end of a line in the window's second half, or else the window's greatest extent."""
        separator = self.tokenizer.sep_token_id
        limit = min(first_target + _WINDOW_TOKENS, len(tokens))
        for end in range(limit, first_target + _WINDOW_TOKENS // 2, -1):
            if tokens[end - 1] == separator:
                return end
        return limit

    def run_lower_layers(self, windows: Sequence[TokenSpan]) -> tuple[torch.Tensor, torch.Tensor]:
        """Return the states after the lower layers, and the attention mask that goes with them."""
        rows = [torch.tensor(window.tokens) for window in windows]
        tokens = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True).to(self.device)
        mask = (tokens != 0)[:, None, None]
        states = self.model.bert.embeddings(tokens)
        for layer in self.model.bert.encoder.layer[:LOWER_LAYERS]:
            states = layer(states, mask)
        return states, mask

    def run_upper_layers(self, states: torch.Tensor, mask: torch.Tensor, windows: Sequence[TokenSpan]) -> torch.Tensor:
        """Return for each target the state from which BERT would predict a word."""
        for layer in self.model.bert.encoder.layer[LOWER_LAYERS:-1]:
            states = layer(states, mask)
        return self.run_last_layer(states, mask, windows)

    def run_last_layer(
        self, states: torch.Tensor, mask: torch.Tensor | None, windows: Sequence[TokenSpan]
    ) -> torch.Tensor:
        """Return the same, from the states that the last layer takes."""
        last = self.model.bert.encoder.layer[-1]
        # After the last attention no token reads another, so only the targets go on.
        states = last.feed_forward_chunk(states_at_targets(last.attention(states, mask)[0], windows))
        transformed: torch.Tensor = self.model.cls.predictions.transform(states)
        return transformed

    def adapted_layers(self) -> dict[str, torch.nn.Linear]:
        """Return the linear layers that have an adapter, by name."""
        layers = self.model.bert.encoder.layer
        return {
            f"{number}.{part}": layers[number].get_submodule(part)
            for number in range(LOWER_LAYERS, len(layers))
            for part in _ADAPTED_PARTS
        }


def context_tokens(tokens: list[int]) -> list[int]:
    """Return those of a document's tokens so far that a later window can show."""
    return tokens[:_OPENING] + tokens[_OPENING:][-_CONTEXT:]


def states_at_targets(states: torch.Tensor, windows: Sequence[TokenSpan]) -> torch.Tensor:
    """Return the state of each target."""
    rows = [number for number, window in enumerate(windows) for _ in window.targets]
    columns = [target for window in windows for target in window.targets]
    return states[rows, columns]


def group_by_length(windows: Sequence[TokenSpan]) -> Iterator[list[int]]:
    """Yield the numbers of windows of like length, as many at a time as BERT should read together."""
    group: list[int] = []
    for number in sorted(range(len(windows)), key=lambda number: len(windows[number].tokens)):
        if group and (len(group) + 1) * len(windows[number].tokens) > _TOKENS_AT_ONCE:
            yield group
            group = []
        group.append(number)
    if group:
        yield group
