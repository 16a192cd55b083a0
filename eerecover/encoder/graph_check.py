"""The check that an ONNX graph from a user's file is plain arithmetic on weights that it holds itself."""

import onnx
from google.protobuf.message import DecodeError

from eerecover.encoder.runtime import FUSED_OPERATORS, RUNTIME_DOMAIN
from eerecover.errors import ModelError

# What the graphs of a student use. None of these loops, calls other code or opens a file.
_OPERATORS = frozenset(
    [
        "Add",
        "Cast",
        "Concat",
        "Constant",
        "ConstantOfShape",
        "Cos",
        "DequantizeLinear",
        "Div",
        "DynamicQuantizeLinear",
        "Equal",
        "Expand",
        "Gather",
        "GatherElements",
        "Gelu",
        "Identity",
        "LayerNormalization",
        "MatMul",
        "MatMulInteger",
        "Mod",
        "Mul",
        "Pad",
        "Range",
        "Relu",
        "Reshape",
        "Shape",
        "Sin",
        "Slice",
        "Softmax",
        "Split",
        "Sqrt",
        "Squeeze",
        "Transpose",
        "Unsqueeze",
        "Where",
    ]
)
_PLAIN_ATTRIBUTES = (
    onnx.AttributeProto.FLOAT,
    onnx.AttributeProto.INT,
    onnx.AttributeProto.INTS,
    onnx.AttributeProto.STRING,
    onnx.AttributeProto.TENSOR,
)


def checked_graph(content: bytes) -> bytes:
    """Return the graph as it was checked, or raise ``ModelError``. ONNX lets a tensor name a file to be read."""
    try:
        model = onnx.ModelProto.FromString(content)
    except DecodeError as error:
        raise ModelError("its encoder is no ONNX graph") from error
    graph = model.graph
    attributes = [attribute for node in graph.node for attribute in node.attribute]
    for node in graph.node:
        if node.op_type not in {"": _OPERATORS, RUNTIME_DOMAIN: FUSED_OPERATORS}.get(node.domain, ()):
            raise ModelError(f"its encoder has the unknown operator {node.op_type!r}")
    if not graph.node or model.functions or graph.sparse_initializer:
        raise ModelError("its encoder is no plain graph")
    if any(attribute.type not in _PLAIN_ATTRIBUTES or attribute.HasField("g") for attribute in attributes):
        raise ModelError("its encoder is no plain graph")
    for tensor in [*graph.initializer, *(attribute.t for attribute in attributes)]:
        if tensor.external_data or tensor.data_location != onnx.TensorProto.DEFAULT:
            raise ModelError("its encoder keeps weights in another file")
    # Only the graph goes on: the runtime would take settings from the metadata, and knows a second format by its bytes.
    plain = onnx.ModelProto(ir_version=model.ir_version, opset_import=model.opset_import, graph=graph)
    checked: bytes = plain.SerializeToString()
    return checked
