"""The student on ONNX Runtime. This is the one file of the package that imports the runtime."""

import os
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eerecover.encoder.inputs import InputTable
from eerecover.encoder.schema import StudentVocabulary
from eerecover.errors import ModelError
from eerecover.learn.linear import Array

GRAPHS = ("characters", "words", "labels")
RUNTIME_DOMAIN = "com.microsoft"  # of the operators that ONNX Runtime has beside the standard's
FUSED_OPERATORS = ("DynamicQuantizeMatMul", "MultiHeadAttention", "RotaryEmbedding")  # those of them that we use
_ONLY_FATAL_ERRORS = 4  # of the runtime's levels of logging; other errors come as exceptions


def import_runtime() -> Any:
    """Return ``onnxruntime`` with its telemetry off. By default it reports to Microsoft from its import on."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # for Windows, and for a program that has imported it already
    return onnxruntime


def open_session(graph: bytes, threads: int = 1) -> Any:
    """Return a session that runs the graph. With one thread it survives a fork, and leaves the other cores alone."""
    runtime = import_runtime()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # it would keep a plan for each length of sentence
    options.log_severity_level = _ONLY_FATAL_ERRORS
    return runtime.InferenceSession(graph, options, providers=["CPUExecutionProvider"], enable_fallback=False)


class OnnxNetwork:
    """A ``Network`` of three graphs with int8 weights.

    It reads one sentence a call. The runtime scales its numbers by all that it is given, so in a batch a sentence's
    scores would depend on its neighbours.
    """

    def __init__(self, vocabulary: StudentVocabulary, graphs: Mapping[str, bytes]) -> None:
        self.vocabulary = vocabulary
        self.graphs = graphs

    def __reduce__(self) -> tuple[Any, ...]:
        return OnnxNetwork, (self.vocabulary, self.graphs)  # sessions cannot be pickled, and are opened again on use

    @cached_property
    def _table(self) -> InputTable:
        return InputTable(self.vocabulary)

    @cached_property
    def _sessions(self) -> dict[str, Any]:
        return {name: open_session(self.graphs[name]) for name in GRAPHS}

    def read_characters(self, text: str) -> tuple[Array, Array]:
        states, boundaries = self._run("characters", rows=self._table.rows(text)[None])
        return states, boundaries[0]

    def read_words(self, states: Array, first: list[int], last: list[int]) -> tuple[Array, Array, Array, Array]:
        tags, gaps, spans, fences = self._run("words", states=states, first=_indices([first]), last=_indices([last]))
        return tags[0], gaps[0], spans[0], fences[0]

    def label_spans(self, fences: Array, starts: list[int], ends: list[int]) -> Array:
        return self._run("labels", fences=fences, starts=_indices(starts), ends=_indices(ends))[0]

    def _run(self, graph: str, **inputs: NDArray[Any]) -> list[Array]:
        try:
            outputs: list[Array] = self._sessions[graph].run(None, inputs)
        except MemoryError:
            raise
        except Exception as error:  # the runtime's errors have no common class
            raise ModelError(
                f"the model's encoder cannot run ({error}); copy the model again, or install eerecover again"
            ) from error
        return outputs


def _indices(values: object) -> NDArray[np.int64]:
    return np.array(values, dtype=np.int64)
