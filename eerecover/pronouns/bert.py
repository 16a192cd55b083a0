"""The accurate pronoun model: BERT, with small adapters and heads of ours. Needs the ``bert`` extra.

The lower layers, as they were pre-trained, find positions. For typing, a mask stands in each gap and the adapted upper
layers read on. Both answers are pooled with the default network's, which knows the speakers, the opening and the tree.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from torch.nn import functional

from eerecover.errors import ModelError
from eerecover.learn.linear import Array, softmax
from eerecover.pronouns.discourse import Gap, Line
from eerecover.pronouns.nrm.reader import Guesses, Reader

ENCODER = "google-bert/bert-base-chinese"
REVISION = "8f23c25b06e129b6c986331a13d8d025a92cf0ea"  # the adapters fit these weights, whatever the hub serves later
LOWER_LAYERS = 8
ADAPTED = (
    "attention.self.query",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)
_NEW, _CONTEXT = 192, 48  # tokens that a window decides on, and earlier ones that it shows
_LONGEST_WORD = 4  # tokens; a longer word, such as an address, is cut in the middle
_TOKENS_AT_ONCE = 1024
_WEIGHT = 0.7  # of BERT in the pool


class Stream(NamedTuple):
    """The tokens of a stretch of one document. ``sites`` are those whose states are wanted, in order."""

    tokens: list[int]
    sites: list[int]


class Window(NamedTuple):
    """What the encoder reads at once. ``sites`` count from its first token."""

    tokens: list[int]
    sites: list[int]


class Encoder:
    """``google-bert/bert-base-chinese`` from the hub or a folder, on a GPU if there is one."""

    def __init__(self, source: str) -> None:
        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        revision = REVISION if source == ENCODER else "main"  # a folder has no revisions, and ignores it
        try:
            self.tokenizer = transformers.BertTokenizer.from_pretrained(source, revision=revision, do_lower_case=True)
            self.model: Any = transformers.BertForMaskedLM.from_pretrained(
                source, revision=revision, use_safetensors=True
            )
        except (OSError, ValueError, RuntimeError) as error:
            raise ModelError(
                f"{source}: cannot load BERT ({str(error).splitlines()[0]}); connect to the model hub once, "
                f"or download {ENCODER} elsewhere and name its folder with --encoder"
            ) from error
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.model.requires_grad_(False).to(self.device)

    def spell(self, lines: Sequence[Sequence[str]]) -> list[list[list[int]]]:
        """The tokens of each word. A line ends in a word of its own, the separator."""
        words = list({word for line in lines for word in line})
        found = self.tokenizer(words, add_special_tokens=False, split_special_tokens=True)["input_ids"] if words else []
        pause = [self.tokenizer.convert_tokens_to_ids("，")]  # for a space, which BERT has no token for
        half = _LONGEST_WORD // 2
        tokens = {
            word: ids[:half] + ids[-half:] if len(ids) > _LONGEST_WORD else ids or pause
            for word, ids in zip(words, found, strict=True)
        }
        return [[*(tokens[word] for word in line), [self.tokenizer.sep_token_id]] for line in lines]

    def stream(
        self, lines: Sequence[list[list[int]]], gaps: Sequence[Sequence[int]] | None, before: list[int]
    ) -> Stream:
        """With a mask, which is a site, in each gap. If ``gaps`` is None, each word's first token is a site."""
        tokens, sites = before[-_CONTEXT:], []
        for number, line in enumerate(lines):
            for position, word in enumerate(line):
                if gaps is None:
                    sites.append(len(tokens))
                elif count := gaps[number].count(position):
                    sites += [len(tokens)] * count
                    tokens.append(self.tokenizer.mask_token_id)
                tokens += word
        return Stream(tokens, sites)

    def windows(self, stream: Stream, context: int) -> Iterator[Window]:
        """Overlapping windows that end where lines do, if they can. Those with no site are left out."""
        tokens, sites, separator, done = stream.tokens, stream.sites, self.tokenizer.sep_token_id, 0
        while done < len(sites):
            first = sites[done]
            start, end = max(first - context, 0), min(first + _NEW, len(tokens))
            stop = next((at for at in range(end, first + _NEW // 2, -1) if tokens[at - 1] == separator), end)
            inside = [site - start + 1 for site in sites[done : done + 4 * _NEW] if site < stop]
            done += len(inside)
            yield Window([self.tokenizer.cls_token_id, *tokens[start:stop]], inside)

    def lower(self, windows: Sequence[Window]) -> tuple[torch.Tensor, torch.Tensor]:
        """The states after the lower layers, and the attention mask that goes with them."""
        rows = [torch.tensor(window.tokens) for window in windows]
        tokens = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True).to(self.device)
        mask = (tokens != 0)[:, None, None]
        states = self.model.bert.embeddings(tokens)
        for layer in self.model.bert.encoder.layer[:LOWER_LAYERS]:
            states = layer(states, mask)
        return states, mask

    def upper(self, states: torch.Tensor, mask: torch.Tensor, windows: Sequence[Window]) -> torch.Tensor:
        """What BERT would predict a word from, at each site."""
        *layers, last = self.model.bert.encoder.layer[LOWER_LAYERS:]
        for layer in layers:
            states = layer(states, mask)
        # After the last attention, no token reads another.
        states = last.feed_forward_chunk(at_sites(last.attention(states, mask)[0], windows))
        found: torch.Tensor = self.model.cls.predictions.transform(states)
        return found

    def adapted_layers(self) -> dict[str, torch.nn.Linear]:
        layers = self.model.bert.encoder.layer
        return {
            f"{n}.{name}": layers[n].get_submodule(name) for n in range(LOWER_LAYERS, len(layers)) for name in ADAPTED
        }


def at_sites(states: torch.Tensor, windows: Sequence[Window], step: int = 0) -> torch.Tensor:
    rows = [number for number, window in enumerate(windows) for _ in window.sites]
    return states[rows, [site + step for window in windows for site in window.sites]]


def position_inputs(states: torch.Tensor, windows: Sequence[Window]) -> torch.Tensor:
    """The states on each side of the gap before each site."""
    return torch.cat([at_sites(states, windows, -1), at_sites(states, windows)], dim=1)


def position_odds(inputs: torch.Tensor, heads: Mapping[str, torch.Tensor]) -> torch.Tensor:
    hidden = functional.linear(inputs, heads["position.hidden"], heads["position.hidden.bias"]).relu()
    return functional.linear(hidden, heads["position.output"], heads["position.output.bias"])[:, 0]


def groups(windows: Sequence[Window], size: int = _TOKENS_AT_ONCE) -> Iterator[list[int]]:
    """The numbers of windows of like length, about ``size`` tokens at a time."""
    group: list[int] = []
    for number in sorted(range(len(windows)), key=lambda number: len(windows[number].tokens)):
        if group and (len(group) + 1) * len(windows[number].tokens) > size:
            yield group
            group = []
        group.append(number)
    if group:
        yield group


class AdaptedBert:
    """The encoder with the adapters merged into it, and the heads."""

    def __init__(self, source: str, weights: Mapping[str, Array]) -> None:
        self.encoder = Encoder(source)
        self.heads = {name: torch.from_numpy(array).to(self.encoder.device) for name, array in weights.items()}
        layers = self.encoder.adapted_layers()
        if len(layers) != sum(name.endswith(".up") for name in weights) or (
            self.encoder.model.config.hidden_size != weights["pronoun"].shape[1]
        ):
            raise ModelError(f"{source}: this is another BERT; name a copy of {ENCODER}")
        for name, layer in layers.items():
            layer.weight += self.heads[f"{name}.up"] @ self.heads[f"{name}.down"]

    def reader(self, default: Reader) -> Reader:
        return _BertReader(self, default)

    @torch.inference_mode()
    def scores(self, streams: Sequence[Stream], typing: bool) -> Array:
        """For each site: the scores of the classes and of a possessive if ``typing``, else that of a position."""
        encoder = self.encoder
        windows = [window for stream in streams for window in encoder.windows(stream, context_for(typing))]
        found: dict[int, torch.Tensor] = {}
        for group in groups(windows):
            some = [windows[number] for number in group]
            states, mask = encoder.lower(some)
            if typing:
                scores = functional.linear(
                    encoder.upper(states, mask, some), self.heads["pronoun"], self.heads["pronoun.bias"]
                )
            else:
                scores = position_odds(position_inputs(states, some), self.heads)
            found.update(zip(group, scores.split([len(window.sites) for window in some]), strict=True))  # type: ignore[no-untyped-call]
        return torch.cat([found[number] for number in range(len(windows))]).float().cpu().numpy()


def context_for(typing: bool) -> int:
    """A position depends on little that came before."""
    return _CONTEXT if typing else _CONTEXT // 4


class _BertReader:
    def __init__(self, bert: AdaptedBert, default: Reader) -> None:
        self._bert, self._default = bert, default
        self._tail: list[int] = []

    def read(self, lines: Sequence[Line]) -> None:
        self._default.read(lines)
        self._lines = self._bert.encoder.spell([line.words for line in lines])
        starts = [position for position, line in enumerate(lines) if line.number == 0 or position == 0]
        self._documents = [slice(start, end) for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)]
        self._before = [self._tail if lines[start].number else [] for start in starts]
        self._tail = self._bert.encoder.stream(self._lines[self._documents[-1]], None, self._before[-1]).tokens

    def _streams(self, gaps: list[list[int]] | None) -> list[Stream]:
        return [
            self._bert.encoder.stream(self._lines[part], gaps and gaps[part], before)
            for part, before in zip(self._documents, self._before, strict=True)
        ]

    def positions(self) -> list[Array]:
        odds = self._bert.scores(self._streams(None), typing=False)
        parts = np.split(odds, np.cumsum([len(line) for line in self._lines[:-1]], dtype=int))
        return [_pool(ours, other) for ours, other in zip(parts, self._default.positions(), strict=True)]

    def pronouns(self, gaps: Sequence[Gap]) -> Guesses:
        other = self._default.pronouns(gaps)
        if not gaps:
            return other
        by_line: list[list[int]] = [[] for _ in self._lines]
        for gap in gaps:
            by_line[gap.line].append(gap.position)
        scores = self._bert.scores(self._streams(by_line), typing=True)
        classes = softmax(_pool(scores[:, :-1], np.log(other.classes.clip(1e-30))))
        return Guesses(classes, _pool(scores[:, -1], other.possessive))


def _pool(bert: Array, default: Array) -> Array:
    return (_WEIGHT * bert + (1 - _WEIGHT) * default).astype(np.float32)
