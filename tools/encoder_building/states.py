"""BERT's states for many sentences, kept on disk in shards so that the work is done once and can be stopped."""

import sys
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from eerecover.encoder.bert import FrozenBert
from eerecover.encoder.runtime import open_session
from eerecover.io.output import open_atomically
from eerecover.training.encoding.loop import DEVICE
from encoder_building.export import export

SHARD = 2000  # sentences


class StoredStates:
    """The states of a list of sentences. Each has a row for each character, and one for each end."""

    def __init__(self, folder: Path, sentences: Sequence[str], compute: Callable[[int], Tensor]) -> None:
        """Fill in the shards that the folder lacks. ``compute`` gives the states of the sentence with this number."""
        folder.mkdir(parents=True, exist_ok=True)
        self._rows: list[NDArray[np.float16]] = []
        for start in range(0, len(sentences), SHARD):
            path, shard = folder / f"{start // SHARD:03}.npy", sentences[start : start + SHARD]
            if not path.exists():
                states = torch.cat([compute(start + number).half().cpu() for number in range(len(shard))])
                with open_atomically(path, "wb") as stream:
                    np.save(stream, states.numpy())
                print(f"{folder.name}: {start + len(shard):,} of {len(sentences):,} sentences", file=sys.stderr)
            stored = np.asarray(np.load(path, mmap_mode="r"))
            *ends, total = accumulate(len(sentence) + 2 for sentence in shard)
            if total != len(stored):
                raise SystemExit(f"{path} is of other sentences; remove the work folder to start again")
            self._rows += np.split(stored, ends)

    def __getitem__(self, number: int) -> Tensor:
        return torch.from_numpy(self._rows[number].astype(np.float32)).to(DEVICE)


class FastModule:
    """A module over one sentence's states. On a CPU it runs with int8 weights, which is twice as fast."""

    def __init__(self, module: torch.nn.Module, width: int) -> None:
        self._module = module
        self._width = width

    @cached_property
    def _session(self) -> Any:
        graph = export(self._module, {"states": torch.zeros(1, 3, self._width)}, ["result"], {"states": 1})
        return open_session(graph, torch.get_num_threads())

    @torch.no_grad()
    def __call__(self, states: Tensor) -> Tensor:
        if DEVICE.type != "cpu":
            result: Tensor = self._module(states[None])[0]
            return result
        return torch.from_numpy(self._session.run(None, {"states": states[None].numpy()})[0][0])


def frozen_states(folder: Path, sentences: Sequence[str], bert: FrozenBert) -> StoredStates:
    """Return the states of the sentences after BERT's frozen layers."""
    lower = FastModule(bert.lower, bert.width)
    return StoredStates(folder, sentences, lambda number: lower(bert.embed(sentences[number])[0]))
