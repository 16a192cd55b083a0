"""A model file's graphs are arithmetic on its own weights, and running them tells no one."""

import os
import subprocess
import sys

import onnx
import pytest
from stored_models import read_file, write_file

import eerecover
from eerecover.encoder.graph_check import checked_graph


def with_graph(change, path):
    header, arrays = read_file("format-4")
    graph = onnx.ModelProto.FromString(arrays["encoder.words"].tobytes())
    change(graph.graph)
    return write_file(path, header, arrays | {"encoder.words": memoryview(graph.SerializeToString())})


def test_the_graphs_that_ship_pass(model):
    for graph in model.encoder.network.graphs.values():
        assert checked_graph(graph)


def test_weights_in_another_file_are_refused(tmp_path):
    def point_outside(graph):
        graph.initializer[0].data_location = onnx.TensorProto.EXTERNAL
        graph.initializer[0].external_data.add(key="location", value="weights.bin")

    with pytest.raises(eerecover.ModelError, match="another file"):
        eerecover.load(with_graph(point_outside, tmp_path / "model.npz"))


@pytest.mark.parametrize(("field", "value"), [("op_type", "Loop"), ("domain", "ai.onnx.contrib")])
def test_an_unknown_operator_is_refused(field, value, tmp_path):
    with pytest.raises(eerecover.ModelError, match="unknown operator"):
        eerecover.load(with_graph(lambda graph: setattr(graph.node[0], field, value), tmp_path / "model.npz"))


def test_a_graph_that_cannot_run_is_a_model_error(tmp_path):
    recoverer = eerecover.load(with_graph(lambda graph: graph.initializer.pop(), tmp_path / "model.npz"))
    with pytest.raises(eerecover.ModelError, match="cannot run"):
        recoverer.parse("走吧。")


def test_labels_that_do_not_fit_the_graphs_are_a_model_error(tmp_path):
    header, arrays = read_file("format-4")
    header["stages"][0]["labels"]["tags"].pop()
    with pytest.raises(eerecover.ModelError, match="does not fit its labels"):
        eerecover.load(write_file(tmp_path / "model.npz", header, arrays)).parse("走吧。")


def test_the_runtime_starts_no_telemetry(tmp_path):
    """With telemetry on, ONNX Runtime writes a device id and a queue of events under the home folder."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    script = "import os, eerecover; eerecover.parse('\\u8d70'); print(os.environ['ORT_DISABLE_TELEMETRY'])"
    printed = subprocess.check_output(
        [sys.executable, "-c", script], env=environment | {"HOME": str(tmp_path)}, text=True
    )
    assert (printed, list(tmp_path.iterdir())) == ("1\n", [])
