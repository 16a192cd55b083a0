"""Imports run one way, and recovery stays light."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import eerecover

PACKAGE = Path(eerecover.__file__).parent
# A module imports from its own line and the lines above.
LAYERS = [
    "_version errors resources records",
    "trees",
    "options io",
    "syntax learn",
    "doc text",
    "clauses empties",
    "pronouns",
    "model",
    "pipeline writers",
    "recoverer",
    "processor jobs",
    "evaluation",
    "training",
    "experiments",
    "cli",
    "__init__ __main__",
]
RANK = {name: rank for rank, line in enumerate(LAYERS) for name in line.split()}
MODULES = {".".join(path.relative_to(PACKAGE).with_suffix("").parts): path for path in PACKAGE.rglob("*.py")}


def imports(module):
    """The package's modules that this one imports, also inside functions."""
    names = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            for alias in node.names:
                whole = f"{node.module}.{alias.name}"
                names.add(whole if whole.removeprefix("eerecover.") in MODULES else node.module)
    return {name.partition(".")[2] or "__init__" for name in names if name.partition(".")[0] == "eerecover"}


def test_imports_run_one_way():
    def rank(module):
        return RANK[module.partition(".")[0]]

    assert {module.partition(".")[0] for module in MODULES} <= set(RANK), "give the new module a place in LAYERS"
    assert [(module, other) for module in MODULES for other in imports(module) if rank(other) > rank(module)] == []


def test_imports_have_no_cycle():
    assert set(TopologicalSorter({module: imports(module) for module in MODULES}).static_order()) >= set(MODULES)


def test_recovery_loads_no_heavy_library(tmp_path):
    tree = "(IP (NP (NN 岗亭)) (VP (SB 被) (VP (VV 拆除))))"
    (tmp_path / "in.mrg").write_text(tree, encoding="utf-8")
    script = f"""
import runpy, sys, eerecover
eerecover.analyze({tree!a}, min_score=0.1)
sys.argv = ["eerecover", "in.mrg", "-o", "out.mrg"]
try:
    runpy.run_module("eerecover", run_name="__main__")
finally:
    print(sorted({{"torch", "stanza", "nltk", "sklearn", "rjieba"}} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "[]"
    assert "-NONE-" in (tmp_path / "out.mrg").read_text(encoding="utf-8")
