"""The student as three ONNX graphs with int8 weights, and back.

The graphs are written node by node, with ONNX Runtime's fused operators. torch's exporter makes four times as many
nodes, which take a third longer on one sentence. Each weight keeps the name that it has in torch.
"""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from eerecover.encoder.encoder import MAX_PIECE
from eerecover.encoder.heads import RARE, SPAN_SCALE
from eerecover.encoder.layers import Transformer
from eerecover.encoder.runtime import FUSED_OPERATORS, RUNTIME_DOMAIN, OnnxNetwork
from eerecover.encoder.schema import Labels
from eerecover.training.encoding.student import Shape, Student

_OPSETS = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
_IR_VERSION = 9
_LARGEST_WEIGHT = 64  # in half the range of int8, sums cannot overflow on processors that have no VNNI instructions
_LARGEST_EMBEDDING = 127
_LAST = np.iinfo(np.int64).max  # as the end of a slice


class _GraphWriter:
    """Collects the nodes and weights of one graph. Each method returns the name of its result."""

    def __init__(self, student: Student) -> None:
        self._student = student
        self._nodes: list[onnx.NodeProto] = []
        self._tensors: dict[str, onnx.TensorProto] = {}

    def graph(self, inputs: Mapping[str, int], outputs: dict[str, str]) -> bytes:
        """Return the graph, given the type of each input, and the result that each output is."""
        for name, result in outputs.items():
            self._nodes.append(helper.make_node("Identity", [result], [name]))
        given = [helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items()]
        wanted = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(self._nodes, "student", given, wanted, list(self._tensors.values()))
        content: bytes = helper.make_model(graph, opset_imports=_OPSETS, ir_version=_IR_VERSION).SerializeToString()
        return content

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        [result] = self.nodes(operator, 1, *inputs, **attributes)
        return result

    def nodes(self, operator: str, count: int, *inputs: str, **attributes: Any) -> list[str]:
        results = [f"{len(self._nodes)}.{number}" for number in range(count)]
        domain = RUNTIME_DOMAIN if operator in FUSED_OPERATORS else None
        self._nodes.append(helper.make_node(operator, inputs, results, domain=domain, **attributes))
        return results

    def constant(self, value: Any, name: str = "") -> str:
        name = name or f"constant {len(self._tensors)}"
        self._tensors[name] = numpy_helper.from_array(np.asarray(value), name)
        return name

    def weight(self, name: str) -> str:
        return self.constant(self._array(name), name)

    def _array(self, name: str) -> Any:
        return self._student.get_parameter(name).detach().cpu().numpy()

    def _quantised(self, name: str, array: Any, largest: int, axis: int | None) -> tuple[str, str]:
        scale = (np.abs(array).max(axis=axis).clip(1e-8) / largest).astype(np.float32)
        return self.constant(np.round(array / scale).astype(np.int8), name), self.constant(scale, f"{name}.scale")

    def embedding(self, name: str, rows: str) -> str:
        table, scale = self._quantised(f"{name}.weight", self._array(f"{name}.weight"), _LARGEST_EMBEDDING, None)
        return self.node("DequantizeLinear", self.node("Gather", table, rows), scale)

    def linear(self, name: str, inputs: str) -> str:
        weight, scale = self._quantised(f"{name}.weight", self._array(f"{name}.weight").T, _LARGEST_WEIGHT, 0)
        bias = [] if self._student.get_submodule(name).bias is None else ["", self.weight(f"{name}.bias")]
        return self.node("DynamicQuantizeMatMul", inputs, weight, scale, *bias)

    def norm(self, name: str, inputs: str) -> str:
        return self.node("LayerNormalization", inputs, self.weight(f"{name}.weight"), self.weight(f"{name}.bias"))

    def between(self, states: str, start: int, end: int) -> str:
        """Return a slice of a sequence."""
        return self.node("Slice", states, *(self.constant([number]) for number in (start, end, 1)))

    def fences(self, states: str) -> str:
        return self.node("Concat", self.between(states, 0, -1), self.between(states, 1, _LAST), axis=-1)

    def transformer(self, name: str, states: str) -> str:
        """Return what ``Transformer.forward`` does."""
        module = self._student.get_submodule(name)
        assert isinstance(module, Transformer)
        frequencies = module.frequencies.cpu().numpy()
        angles = np.arange(MAX_PIECE + 2, dtype=np.float32)[:, None] * frequencies[len(frequencies) // 2 :]
        rotation = self.constant([0]), self.constant(np.cos(angles)), self.constant(np.sin(angles))
        for number, block in enumerate(module.blocks):
            states = self._attend(f"{name}.blocks.{number}", states, rotation, block.heads)
            states = self._feed_forward(f"{name}.blocks.{number}", states)
        return self.norm(f"{name}.norm", states)

    def _attend(self, block: str, states: str, rotation: tuple[str, ...], heads: Any) -> str:
        parts = self.linear(f"{block}.query_key_value", self.norm(f"{block}.attention_norm", states))
        *turned, value = self.nodes("Split", 3, parts, axis=-1, num_outputs=3)
        query, key = (self.node("RotaryEmbedding", part, *rotation, num_heads=heads) for part in turned)
        attended = self.node("MultiHeadAttention", query, key, value, num_heads=heads)
        return self.node("Add", states, self.linear(f"{block}.attention_output", attended))

    def _feed_forward(self, block: str, states: str) -> str:
        mixed = normed = self.norm(f"{block}.feed_forward_norm", states)
        neighbours = self.weight(f"{block}.neighbours")
        for side, shift in enumerate((1, -1)):  # a negative pad cuts
            shifted = self.node("Pad", normed, self.constant([0, shift, 0, 0, -shift, 0]))
            mixed = self.node(
                "Add", mixed, self.node("Mul", shifted, self.node("Gather", neighbours, self.constant(side)))
            )
        expanded = self.node("Gelu", self.linear(f"{block}.expand", mixed))
        return self.node("Add", states, self.linear(f"{block}.contract", expanded))


def to_onnx(student: Student) -> OnnxNetwork:
    """Return the student as it ships."""
    writers = {"characters": _character_graph, "words": _word_graph, "labels": _label_graph}
    return OnnxNetwork(student.vocabulary, {name: write(_GraphWriter(student)) for name, write in writers.items()})


def _character_graph(writer: _GraphWriter) -> bytes:
    """Return ``Student`` and ``BoundaryHead``."""
    characters, words, places = (writer.node("Gather", "rows", writer.constant(n), axis=2) for n in range(3))
    states = writer.node(
        "Add", writer.embedding("character_embedding", characters), writer.embedding("place_embedding", places)
    )
    states = writer.node("Add", states, writer.linear("word_projection", writer.embedding("word_embedding", words)))
    states = writer.transformer("transformer", states)
    hidden = writer.node("Relu", writer.linear("heads.boundaries.hidden", writer.fences(states)))
    boundaries = writer.node("Squeeze", writer.linear("heads.boundaries.output", hidden), writer.constant([2]))
    return writer.graph({"rows": TensorProto.INT64}, {"states": states, "boundaries": boundaries})


def _word_graph(writer: _GraphWriter) -> bytes:
    """Return ``WordHead``."""
    positions = (writer.node("Squeeze", end, writer.constant([0])) for end in ("first", "last"))
    ends = writer.node("Concat", *(writer.node("Gather", "states", end, axis=1) for end in positions), axis=-1)
    words = writer.transformer("heads.words.transformer", writer.linear("heads.words.pool", ends))
    fences = writer.node("Gelu", writer.linear("heads.words.fence", writer.fences(words)))
    edges = writer.linear("heads.words.span_edges", fences)
    opening, closing = writer.nodes("Split", 2, edges, axis=-1, num_outputs=2)
    spans = writer.node("MatMul", opening, writer.node("Transpose", closing, perm=[0, 2, 1]))
    spans = writer.node("Mul", spans, writer.constant(np.float32(SPAN_SCALE)))
    outputs = {
        "tags": writer.linear("heads.words.tag_output", writer.between(words, 1, -1)),
        "gaps": writer.linear("heads.words.gap_output", fences),
        "spans": writer.node("Add", spans, writer.constant(np.float32(RARE))),
        "fences": fences,
    }
    return writer.graph({"states": TensorProto.FLOAT, "first": TensorProto.INT64, "last": TensorProto.INT64}, outputs)


def _label_graph(writer: _GraphWriter) -> bytes:
    """Return ``LabelHead``."""
    opening = writer.node("Gather", writer.linear("heads.labels.opening", "fences"), "starts")
    closing = writer.node("Gather", writer.linear("heads.labels.closing", "fences"), "ends")
    labels = writer.linear("heads.labels.output", writer.node("Gelu", writer.node("Add", opening, closing)))
    inputs = {"fences": TensorProto.FLOAT, "starts": TensorProto.INT64, "ends": TensorProto.INT64}
    return writer.graph(inputs, {"labels": labels})


def to_torch(network: OnnxNetwork, labels: Labels) -> Student:
    """Return the module that ``to_onnx`` made the network of. Its weights keep their rounding."""
    tensors = (tensor for graph in network.graphs.values() for tensor in onnx.load_from_string(graph).graph.initializer)
    arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in tensors}

    def restored(name: str) -> torch.Tensor:
        scale = arrays.get(f"{name}.scale")
        if scale is None:
            return torch.tensor(arrays[name])
        return torch.tensor((arrays[name] * scale).T if scale.ndim else arrays[name] * scale)

    layers = sum(re.fullmatch(r"transformer\.blocks\.\d+\.neighbours", name) is not None for name in arrays)
    word_width, width = arrays["word_projection.weight"].shape
    student = Student(network.vocabulary, labels, Shape(width, word_width, layers))
    student.load_state_dict({name: restored(name) for name in student.state_dict()})
    return student.eval()
