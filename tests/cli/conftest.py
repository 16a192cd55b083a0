"""Running the command, in a folder of the test's own."""

import io
import sys
from typing import NamedTuple

import pytest

from eerecover.cli.main import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    def assert_refused(self, *parts):
        """Status 1, and one message that has a remedy and each of ``parts``."""
        assert self.status == 1
        (message,) = self.err.splitlines()
        assert message.startswith("eerecover: ")
        assert [part for part in (*parts, "; ") if part not in message] == [], message


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Call ``main`` in ``tmp_path``."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    """Create a file under ``tmp_path`` from text or bytes."""

    def create(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return create
