"""From a torch module to an ONNX graph with int8 weights."""

import logging
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch

from eerecover.encoder.runtime import import_runtime


def export(
    module: torch.nn.Module, inputs: Mapping[str, torch.Tensor], outputs: Sequence[str], free_axis: Mapping[str, int]
) -> bytes:
    """Return the module's graph. ``inputs`` are an example; ``free_axis`` is each one's axis of variable length."""
    import_runtime()
    from onnxruntime.quantization import quantize_dynamic

    logging.getLogger().setLevel(logging.ERROR)  # the quantiser gives advice through the root logger
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        full, small = Path(folder, "float32.onnx"), Path(folder, "int8.onnx")
        # The newer exporter writes the paths of the source files into the graph.
        torch.onnx.export(
            module.cpu().eval(),
            tuple(inputs.values()),
            full,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: {axis: f"{name}_length"} for name, axis in free_axis.items()},
            opset_version=20,
            dynamo=False,
        )
        # With the reduced range, sums cannot overflow on processors that have no VNNI instructions.
        quantize_dynamic(full, small, op_types_to_quantize=["MatMul", "Gather"], per_channel=True, reduce_range=True)
        return small.read_bytes()
