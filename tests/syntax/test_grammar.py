"""Grammars are checked as they load."""

import shutil

import msgspec
import pytest

from eerecover.errors import GrammarError
from eerecover.resources import data_dir
from eerecover.syntax.grammar import grammar_from_toml, load_grammar


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data.pop("heads"), "missing required field `heads`"),
        (lambda data: data["constructions"].update(comas="，"), "unknown field `comas`"),
        (lambda data: data["groups"].update(verbs="VV"), "unknown field `verbs`"),
        (lambda data: data["groups"].update(clause=""), "length >= 1.*clause"),
        (lambda data: data["heads"]["NP"].update(labels="NX"), "head rule of NP names NX; use one of .*NN"),
        (lambda data: data["heads"]["NP"].update(side="up"), "Invalid enum value 'up'.*side"),
        (lambda data: data["groups"].update(verb=3), "Expected `str`, got `int`.*groups"),
        (lambda data: data["functions"].update(subject="SUBJ"), "names SUBJ"),
        (lambda data: data["dependencies"]["types"].update(obj="thing"), "names thing"),
        (lambda data: data["constructions"].update(script="["), "unterminated character set"),
        (lambda data: data["constructions"].update(ditransitives="wishing"), "names wishing"),
        (lambda data: data["constructions"]["operators"].update(subject="WHO"), "names WHO"),
        (lambda data: data["dialects"]["tags"].update(NNP="NAME"), "names NAME"),
    ],
)
def test_fault_is_named_with_its_source(grammar, damage, message):
    data = msgspec.to_builtins(grammar.tables)
    damage(data)
    with pytest.raises(GrammarError, match=f"^mine: .*{message}"):
        grammar_from_toml(data, "mine")


def test_unknown_grammar_lists_the_known():
    with pytest.raises(GrammarError, match="chinese"):
        load_grammar("latin")


def test_bad_toml_names_its_file_and_line(tmp_path, monkeypatch):
    shutil.copytree(data_dir("grammars") / "chinese", tmp_path / "mine")
    (tmp_path / "mine" / "heads.toml").write_text("[heads]\nNP = \n")
    monkeypatch.setattr("eerecover.syntax.grammar.data_dir", lambda _: tmp_path)
    with pytest.raises(GrammarError, match=r"heads\.toml: .*line 2"):
        load_grammar("mine")
