"""The viewer's page, in headless Chromium."""

import json
import os
import shutil
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from selenium import webdriver
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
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


def choose(browser, **values):
    for name, value in values.items():
        Select(browser.find_element("id", name)).select_by_visible_text(value or "any")


def open_address(browser, address):
    browser.get(browser.current_url.partition("#")[0] + address)


def shown_lines(browser):
    return [int(place.rpartition(":")[2]) for place in texts(browser, "h2")]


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
    assert texts(browser, "li") == ["wrong type: gold has *pro* 我 before 喝, test has *PRO* before 喝"]
    assert len(texts(browser, ".mark.fault")) == 2
    show("score", GOLD, GOLD.replace(":我", ":你"))
    assert texts(browser, ".note") == ["我", "wrong pronoun", "你", "wrong pronoun"]
    assert texts(browser, "li") == ["wrong pronoun: gold has *pro* 我 before 喝, test has *pro* 你 before 喝"]


def test_the_score_page_has_every_error_and_marks_the_disputed_phrase(browser, show):
    other_words = GOLD.replace("(PN 他)) (VP (VV 泡)", "(NN 他泡)) (VP").replace("(NP (NN 茶))", "(QP (VV 茶))")
    show("score", GOLD * 4, GOLD + GOLD.replace("WHNP", "WHPP") + other_words + "(())\n")
    causes = {"wrong wrapper", "wrong words", "wrong tag", "wrong bracket", "failed parse", "parse error"}
    assert causes <= set(texts(browser, "#cause option"))
    choose(browser, cause="wrong tag")
    assert "wrong tag: gold has “茶” as NN, test as VV" in texts(browser, "li")
    assert (shown_lines(browser), texts(browser, ".disputed")) == ([3], ["茶", "茶"])


def test_filters_hold_of_one_element(browser, show):
    overt = "(IP (NP-SBJ (-NONE- *pro*:他)) (VP (VV 看) (NP-OBJ (PN 我))))\n"
    both = "(IP (NP-SBJ (-NONE- *pro*:你)) (VP (VV 看) (NP-OBJ (-NONE- *pro*:我))))\n"
    show("recover", GOLD + overt + both + PLAIN + BARE)
    choose(browser, type="*pro*")
    press(browser, "/", "我")
    assert shown_lines(browser)[:2] == [1, 3]
    choose(browser, wrapper="NP-OBJ")
    assert (shown_lines(browser), texts(browser, ".match")[0][:7]) == ([3], "*pro* 我")
    open_address(browser, "#pronoun=你&wrapper=NP-OBJ")
    assert shown_lines(browser) == []
    open_address(browser, "#max=0.9999&type=*T*")
    assert shown_lines(browser) == [5]


def test_an_address_survives_reload_and_back(browser, show):
    show("recover", (PLAIN + GOLD) * 30)
    choose(browser, type="*T*")
    browser.execute_script("document.activeElement.blur()")
    press(browser, "n", "jjj")
    address, place = browser.current_url, browser.switch_to.active_element.text.split()[0]
    assert (place, address.partition("#")[2]) == ("0.mrg:46", "type=*T*&tree=46")
    browser.refresh()
    assert browser.switch_to.active_element.text.split()[0] == place
    choose(browser, type="")
    assert texts(browser, "#status") == ["60 of 60 trees, page 1 of 3"]
    browser.back()
    assert texts(browser, "#status") == ["30 of 60 trees, page 2 of 2"]
    assert browser.switch_to.active_element.text.split()[0] == place


def test_what_an_element_stands_for(browser, show):
    first = "(IP (NP (NN 隔壁) (NN 院子) (NN 里) (DEG 的) (NN 那位) (NN 老) (NN 先生)) (VP (VV 来) (AS 了)) (PU 。))\n"
    show("recover", first + GOLD.replace(":我", ":他").replace("(PN 他)", "(PN 我)"))
    assert texts(browser, ".element") == ["*pro* 他 = 隔壁院子里的那位老先生", "*OP* = 茶", "*T* = 茶"]
    pro, _, trace = browser.find_elements("css selector", ".element")
    trace.click()
    assert texts(browser, "svg .chosen") == ["*T*-1", "茶"]
    pro.click()
    assert texts(browser, ".referent:not([hidden])") == ["隔壁院子里的那位老先生来了。 0.mrg:1"]
    browser.find_element("css selector", ".referent a").click()
    assert browser.switch_to.active_element.text.startswith("0.mrg:1")


def test_fit_folds_a_long_tree_and_a_word_opens_its_fold(browser, show):
    show("recover", LONG)
    words = len(texts(browser, "svg .word"))
    press(browser, "f")
    scale = "const svg = document.querySelector('svg'); return svg.clientWidth / svg.viewBox.baseVal.width"
    assert browser.execute_script(scale) > 0.79
    assert len(texts(browser, "svg .word")) < words / 2
    browser.find_elements("css selector", ".line > span")[-1].click()
    assert texts(browser, "svg .chosen") == ["茶"]
    in_view = "const box = document.querySelector('svg .chosen').getBoundingClientRect(); return box.left > 0 && box.right < innerWidth"
    assert browser.execute_script(in_view)
    press(browser, "0+")
    assert (len(texts(browser, "svg .word")), browser.execute_script(scale)) == (words, pytest.approx(1.25, 0.01))
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    is_whole = browser.execute_script(
        "return document.querySelector('svg').getBoundingClientRect().right <= innerWidth"
    )
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})
    assert is_whole


def test_keys_act_on_the_tree_in_view_in_a_narrow_window(browser, show):
    metrics = {"width": 400, "height": 600, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    try:
        show("recover", LONG * 4)
        press(browser, "j")
        browser.execute_script("document.querySelectorAll('article')[2].scrollIntoView()")
        press(browser, Keys.ARROW_RIGHT)
        scrolled = browser.execute_script("return [...document.querySelectorAll('figure')].map(f => f.scrollLeft)")
        assert scrolled == [0, 0, 240, 0]
        press(browser, "k")
        assert browser.execute_script("return document.elementFromPoint(30, 20).textContent") == "0.mrg:2"
        assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    finally:
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_the_page_the_command_and_python_give_one_picture(browser, show, tmp_path):
    show("recover", GOLD)
    browser.execute_script(
        "window.saved = []; URL.createObjectURL = (blob) => (saved.push(blob), ''); HTMLAnchorElement.prototype.click = () => {};"
        "navigator.clipboard.writeText = async (text) => saved.push(new Blob([text]))"
    )
    for button in browser.find_elements("css selector", ".tools button")[-3:]:
        button.click()
    brackets, svg, forest = browser.execute_script("return Promise.all(saved.map((blob) => blob.text()))")
    analysis = eerecover.analyze(GOLD, resolve=True)
    assert (brackets, svg, forest) == (GOLD.strip(), analysis.svg() + "\n", analysis.forest() + "\n")
    for name, text in (("a.svg", svg), ("a.tex", forest + "\n")):
        assert main([str(tmp_path / "0.mrg"), "--resolve", "-o", str(tmp_path / name)]) == 0
        assert (tmp_path / name).read_text("utf-8") == text
    browser.get((tmp_path / "a.svg").as_uri())
    assert browser.execute_script("return getComputedStyle(document.querySelector('.edge')).fill") == "none"


def test_several_trees_make_one_svg(tmp_path):
    (tmp_path / "a.mrg").write_text(HOSTILE + "(())\n(NP (NN a\x01b))\n", encoding="utf-8")
    assert main([str(tmp_path / "a.mrg"), "-o", str(tmp_path / "a.svg")]) == 0
    whole = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert int(whole.get("height")) == sum(int(group[0].get("height")) for group in whole)
    assert len(whole) == 3


def test_a_page_is_chinese_and_has_no_absolute_path(tmp_path):
    paths = [tmp_path / folder / "a.mrg" for folder in "xy"]
    for path in paths:
        path.parent.mkdir()
        path.write_text(GOLD, encoding="utf-8")
    for command in ("recover", "score"):
        assert main([command, *map(str, paths), "-o", str(tmp_path / "out.html")]) == 0
        page = (tmp_path / "out.html").read_text("utf-8")
        assert tmp_path.name not in page
        assert '<html lang="zh">' in page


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
