"""The layout is the one that docs/architecture.md gives, imports run one way, and recovery stays light."""

import ast
import re
import subprocess
import sys
from collections import Counter
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import eerecover

PACKAGE = Path(eerecover.__file__).parent


def documented_layers():
    """Return the names in each row of the table of folders in docs/architecture.md."""
    page = (Path(__file__).parents[1] / "docs" / "architecture.md").read_text(encoding="utf-8")
    section = page.partition("\n## The folders\n")[2].partition("\n## ")[0]
    return [re.findall(r"`(\w+)", cell) for cell in re.findall(r"^\| (`[^|]+)\|", section, re.MULTILINE)]


# A module imports from its own layer and those before it.
LAYERS = [["_version"], *documented_layers(), ["__init__", "__main__"]]
RANK = {name: rank for rank, layer in enumerate(LAYERS) for name in layer}
MODULES = {".".join(path.relative_to(PACKAGE).with_suffix("").parts): path for path in PACKAGE.rglob("*.py")}


@cache
def syntax_nodes(module):
    return list(ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))))


def imports(module):
    """The package's modules that this one imports, also inside functions."""
    names = set()
    for node in syntax_nodes(module):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            for alias in node.names:
                whole = f"{node.module}.{alias.name}"
                names.add(whole if whole.removeprefix("eerecover.") in MODULES else node.module)
    return {name.partition(".")[2] or "__init__" for name in names if name.partition(".")[0] == "eerecover"}


def test_the_docs_list_each_module_and_folder():
    assert {module.partition(".")[0] for module in MODULES} == set(RANK)


def test_at_most_nine_modules_lie_loose():
    assert len({path.stem for path in PACKAGE.glob("*.py")} - {"__init__", "__main__"}) <= 9


def test_no_two_classes_share_a_name():
    names = Counter(node.name for module in MODULES for node in syntax_nodes(module) if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_each_folder_of_tests_mirrors_one_of_the_package():
    tests = Path(__file__).parent
    folders = {path.parent.relative_to(tests) for path in tests.rglob("test_*.py")} - {Path("tools")}
    assert [folder for folder in folders if not (PACKAGE / folder).is_dir()] == []


def test_imports_run_one_way():
    def rank(module):
        return RANK[module.partition(".")[0]]

    assert [(module, other) for module in MODULES for other in imports(module) if rank(other) > rank(module)] == []


def test_imports_have_no_cycle():
    assert set(TopologicalSorter({module: imports(module) for module in MODULES}).static_order()) >= set(MODULES)


@pytest.mark.parametrize(("model", "wanted"), [("default", ["onnxruntime", "rjieba"]), ("fast", [])])
def test_recovery_loads_no_heavy_library(model, wanted, tmp_path):
    tree = "(IP (NP (NN 岗亭)) (VP (SB 被) (VP (VV 拆除))))"
    (tmp_path / "in.mrg").write_text(tree, encoding="utf-8")
    script = f"""
import runpy, sys, eerecover
eerecover.load({model!a}).analyze({tree!a}, min_score=0.1)
sys.argv = ["eerecover", "in.mrg", "-o", "out.mrg", "--model", {model!a}]
try:
    runpy.run_module("eerecover", run_name="__main__")
finally:
    print(sorted({{"torch", "stanza", "nltk", "sklearn", "rjieba", "onnx", "onnxruntime"}} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.strip() == str(wanted)
    assert "-NONE-" in (tmp_path / "out.mrg").read_text(encoding="utf-8")
