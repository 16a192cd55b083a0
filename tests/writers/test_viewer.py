"""The viewer's page, in headless Chromium."""

import json
import os
import shutil
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from selenium import webdriver
from selenium.webdriver.common.keys import Keys
from trees_in_common import BARE, GOLD

import eerecover
from eerecover.cli.main import main

HOSTILE = "(IP (VP (VV 看) (NP (NN </script><script>document.title=1</script>) (NN <!--) (<b> '\"><img/src=x/onerror=document.title=2>))))\n"
PLAIN = "(IP (NP (NN 雨)) (VP (VV 停)))\n"
LONG = "(IP " + " (PU ，) ".join([BARE[6:-2]] * 14) + ")\n"
QUIETLY = "--headless --window-size=1200,800 --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"
BROWSER, DRIVER = shutil.which("chromium") or shutil.which("chromium-browser"), shutil.which("chromedriver")


@pytest.fixture(scope="module")
def browser():
    if not (BROWSER and DRIVER):
        pytest.skip("no chromium and chromedriver on the path")
    options = webdriver.ChromeOptions()
    options.binary_location = BROWSER
    for argument in QUIETLY.split() + ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
        options.add_argument(argument)
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as driver:
        yield driver


@pytest.fixture
def show(browser, tmp_path):
    """Open the page that a command writes for some files."""

    def run(command, *texts):
        paths = [tmp_path / f"{number}.mrg" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, encoding="utf-8")
        assert main([command, *map(str, paths), "-o", str(tmp_path / "out.html")]) == 0
        browser.get((tmp_path / "out.html").as_uri())

    yield run
    assert browser.get_log("browser") == []


def texts(browser, selector):
    return browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector
    )


def press(browser, *keys):
    webdriver.ActionChains(browser).send_keys(*keys).perform()


def test_what_is_drawn(browser, show):
    show("recover", BARE)
    assert texts(browser, ".empty.word") == ["*pro*", "*OP*", "*T*-1"]
    assert [len(texts(browser, selector)) for selector in (".mark", ".arc", ".clause")] == [3, 1, 2]
    pronoun, score = texts(browser, ".note")[1].split()
    assert (pronoun, 0 < float(score) <= 1) == (eerecover.analyze(BARE).empties[0].pronoun, True)
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


@pytest.mark.parametrize("command", ["recover", "score"])
def test_words_stay_text(browser, show, command):
    show(command, *[HOSTILE + PLAIN] * (1 + (command == "score")))
    assert (browser.title, len(texts(browser, "article")), texts(browser, "main img, main script, main b")) == (
        "eerecover",
        2,
        [],
    )
    assert "</script><script>document.title=1</script>" in texts(browser, ".word")


def test_five_thousand_trees_from_the_keyboard(browser, show):
    show("recover", PLAIN * 4998 + BARE + LONG)
    assert (texts(browser, "#status"), len(texts(browser, "svg"))) == (["5000 of 5000 trees, page 1 of 250"], 20)
    press(browser, "nnp", "j" * 21)
    assert ":41" in browser.switch_to.active_element.text.split()[0]
    press(browser, "k")
    assert ":40" in browser.switch_to.active_element.text.split()[0]
    press(browser, "/", "泡的", Keys.ENTER)
    assert texts(browser, "#status") == ["2 of 5000 trees, page 1 of 1"]
    press(browser, "j", Keys.ARROW_RIGHT)
    assert browser.execute_script("return document.activeElement.querySelector('figure').scrollLeft") > 0
    assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    press(browser, "/", Keys.BACKSPACE, Keys.TAB, Keys.ARROW_DOWN)
    assert browser.switch_to.active_element.get_attribute("value") == "*OP*"
    assert texts(browser, "#status") == ["2 of 5000 trees, page 1 of 1"]


def test_no_text_overlaps_in_a_long_sentence(browser, show):
    show("recover", LONG)
    script = "return [...document.querySelectorAll('svg text')].map(e => e.getBBox()).map(b => [b.y + b.height / 2, b.x, b.x + b.width])"
    boxes = sorted((round(y / 8), left, right) for y, left, right in browser.execute_script(script))
    assert len(texts(browser, ".word:not(.empty)")) > 80
    assert [pair for pair in pairwise(boxes) if pair[0][0] == pair[1][0] and pair[0][2] > pair[1][1]] == []


def test_score_marks_errors_on_each_side(browser, show, capsys):
    show("score", GOLD * 2, GOLD + GOLD.replace("*pro*:我", "*PRO*"))
    assert "typed" in capsys.readouterr().out
    browser.find_element("id", "errors").send_keys(" ")
    assert texts(browser, "figcaption") == ["gold", "system"]
    assert texts(browser, "li") == ["wrong type: gold has *pro* at gap 0, test has *PRO* at gap 0"]
    assert len(texts(browser, ".mark.fault")) == 2
    show("score", GOLD, GOLD.replace(":我", ":你"))
    assert texts(browser, ".note") == ["我", "wrong pronoun", "你", "wrong pronoun"]


def test_entries_cannot_end_their_element(tmp_path):
    (tmp_path / "a.mrg").write_text(HOSTILE + "(())\n", encoding="utf-8")
    assert main([str(tmp_path / "a.mrg"), "-o", str(tmp_path / "a.html")]) == 0
    entries = (tmp_path / "a.html").read_text("utf-8").partition('x-ndjson">\n')[2].partition("</script")[0]
    assert [json.loads(line)["words"][2:3] for line in entries.splitlines()] == [["<!--"], []]
    assert "<!--" not in entries


@pytest.mark.parametrize("style", ["tag", "word"])
def test_an_analysis_draws_itself_in_a_notebook(style):
    drawn = ElementTree.fromstring(eerecover.analyze(HOSTILE, pronoun_style=style)._repr_html_())
    words = [node.text for node in drawn.iter() if "word" in node.get("class", "")]
    assert words[:3] == ["*pro*", "看", "</script><script>document.title=1</script>"]
