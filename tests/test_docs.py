"""The manual's links lead somewhere, and its examples print what it shows.

Run this file as a script to write what the ``console`` examples now print into the pages.
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import eerecover

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]

FENCED_BLOCK = re.compile(r"^ *```(?P<language>\w*)\n(?P<body>.*?)^ *```$", re.MULTILINE | re.DOTALL)
EXAMPLE = re.compile(r"^\$ (?P<command>.*)\n(?P<output>(?:(?!\$ ).*\n)*)", re.MULTILINE)
PROBABILITY = re.compile(r"\b0\.\d{2,}")


def read(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    return [block["body"] for block in FENCED_BLOCK.finditer(read(page)) if block["language"] == language]


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


def links(page):
    """Return the targets of the page's relative links and images."""
    prose = re.sub(r"`[^`\n]*`", "", FENCED_BLOCK.sub("", read(page)))
    return [target for target in re.findall(r"\]\(([^)\s]+)\)", prose) if "://" not in target]


def anchors(page):
    """Return each heading as GitHub spells it in a link."""
    headings = re.findall(r"^#+ (.+)$", FENCED_BLOCK.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    broken = []
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = (page.parent / path).resolve() if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    return broken


def copy_example_data(folder):
    """Give the examples copies of what they read, so that they cannot write into the checkout."""
    for name in ("docs", "treebank/dev"):
        shutil.copytree(ROOT / name, folder / name)


def run_examples(block, folder):
    """Return a ``console`` block with each command's present output, standard error included."""
    define_command = f'eerecover() {{ {shlex.quote(sys.executable)} -u -m eerecover "$@"; }}'
    transcript = []
    for example in EXAMPLE.finditer(block):
        done = subprocess.run(
            ["bash", "-c", f"{define_command}; {example['command']}"],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(ROOT)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        transcript += [f"$ {example['command']}", *done.stdout.rstrip().splitlines()]
    return "\n".join(transcript) + "\n"


def probabilities(text):
    return [float(number) for number in PROBABILITY.findall(text)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_anchors_resolve(page):
    assert broken_links(page) == []


def test_a_missing_file_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# The `a` b\n[1](#the-a-b) [2](page.md#c) [3](gone.md)\n```sh\n# c\n```\n", encoding="utf-8")
    assert broken_links(page) == ["page.md#c", "gone.md"]


def test_the_architecture_page_names_real_paths():
    text = read(ROOT / "docs" / "architecture.md")
    paths = re.findall(r"`((?:eerecover|tests|tools)/[\w./]*)`", text)
    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_readme_shows_the_example_before_and_after():
    text = read(ROOT / "docs" / "example.txt").strip()
    shown = [" ".join(block.split()) for block in blocks(ROOT / "README.md", "")]
    assert shown == [text, eerecover.parse(text)[1].tree]


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are written for bash")
@pytest.mark.parametrize("page", pages_with("console"))
def test_commands_print_what_the_page_shows(page, tmp_path):
    copy_example_data(tmp_path)
    for shown in blocks(page, "console"):
        printed = run_examples(shown, tmp_path)
        # The last digit of a probability may differ between processors.
        assert PROBABILITY.sub("P", printed) == PROBABILITY.sub("P", shown)
        assert probabilities(printed) == pytest.approx(probabilities(shown), abs=0.011)


@pytest.mark.parametrize("page", pages_with("pycon"))
def test_python_prints_what_the_page_shows(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    session = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    results = doctest.DocTestRunner(verbose=False).run(session)
    assert results.attempted
    assert not results.failed


def refresh(page):
    """Write the present output of the page's ``console`` examples into it."""
    text = read(page)
    with TemporaryDirectory() as folder:
        copy_example_data(Path(folder))
        for shown in blocks(page, "console"):
            text = text.replace(f"```console\n{shown}```", f"```console\n{run_examples(shown, folder)}```")
    page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    for page in PAGES:
        refresh(page)
