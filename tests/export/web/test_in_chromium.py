"""The page in a real browser, worked with real keys, clicks and taps."""

import io
import math
import re
import shutil
from base64 import b64decode
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from scipy.cluster.hierarchy import fclusterdata, linkage

from explorer.cli.main import main
from explorer.labs.registry import lab_named
from explorer.views.theme import THEMES
from tests.documents import scene_of

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")

DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 700}
MARKUP = "<b>x</b></script><!--&amp;$title"
LESSON = r"""
format = 2
title = "<i>Means</i> & more"

[[steps]]
title = "Welcome <b>all</b>"
show = "title"
text = 'The mean is $\mu = \frac{1}{n} \sum_{i=1}^{n} x_i$, and **this** is <u>text</u>.'
notes = "Only for the teacher"

[[steps]]
title = "Where to?"
example = "blobs"
lab = "kmeans"
settings = { centers = [[1, 7], [3, 9], [6, 1]] }
place = 1
question = { ask = "Where will centroid 3 go?", spot = ["center", 2] }
reveal.text = "To the mean."

[[steps]]
title = "Which?"
question.ask = "Can the SSE rise?"
question.choices = [{ text = "Yes <b>often</b>" }, { text = "Never", right = true }]
reveal.text = "Both steps lower it."

[[steps]]
title = "Repeat"
play = true

[[steps]]
title = "Merge"
example = "by-hand"
lab = "linkage"
place = 0
show = "plot"
question = { ask = "Which two merge first?", pair = true }
"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=CHROMIUM)
        yield launched
        launched.close()


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if the page asks for anything else, or reports an error."""
    contexts, complaints = [], []

    def open_page(path, viewport=DESKTOP, **options):
        contexts.append(browser.new_context(viewport=viewport, offline=True, **options))
        page = contexts[-1].new_page()
        page.on("request", lambda request: request.url.startswith(("file:", "data:")) or complaints.append(request.url))
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not complaints


@pytest.fixture(scope="module")
def run_page(qapp, tmp_path_factory):
    path = tmp_path_factory.mktemp("web") / "run.html"
    assert main(["run", "kmeans", "example:faithful", "--k", "2", "--web", str(path)]) == 0
    return path


@pytest.fixture(scope="module")
def lesson_page(qapp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    (folder / "mine.toml").write_text(LESSON, encoding="utf-8")
    assert main(["lessons", str(folder / "mine.toml"), "--web", str(folder / "lesson.html")]) == 0
    return folder / "lesson.html"


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def step_of(page):
    return int(page.locator("#position").inner_text().split()[1])


def words_of(page):
    return page.locator("main").inner_text()


def go_to_slide(page, number):
    page.get_by_label("Go to slide").select_option(index=number - 1)


def main_picture(page):
    return page.locator("img:visible").first


def places_of(page, color):
    """Where the main picture has that color, on the screen."""
    image, box = main_picture(page), main_picture(page).bounding_box()
    with Image.open(io.BytesIO(b64decode(image.get_attribute("src").split(",")[1]))) as file:
        pixels = np.asarray(file.convert("RGB"))
    rows, columns = np.nonzero((pixels == color.toTuple()[:3]).all(axis=2))
    return np.column_stack([columns, rows]) * box["width"] / pixels.shape[1] + (box["x"], box["y"])


def test_the_keys_go_through_the_captions_of_the_run(visit, run_page):
    page, last = visit(run_page), scene_of("example:faithful", k=2)
    length, seen = last.trace.length, set()
    for step in range(length):
        scene = replace(last, step=step)
        assert (step_of(page), words_of(page).strip()) == (step, lab_named("kmeans").frame(scene).caption)
        assert main_picture(page).evaluate("image => image.naturalWidth") > 600
        seen.add(main_picture(page).get_attribute("src"))
        press(page, "ArrowRight")
    assert len(seen) > length / 2
    assert step_of(page) == length - 1
    press(page, "ArrowLeft")
    assert step_of(page) == length - 2
    press(page, "Home", "ArrowLeft")
    assert step_of(page) == 0


def test_the_slider_steps_and_leaves_the_keys_working(visit, run_page):
    page = visit(run_page)
    slider = page.get_by_role("slider")
    slider.click(position={"x": slider.bounding_box()["width"] - 2, "y": 18})
    last = step_of(page)
    press(page, "ArrowLeft")
    assert last == int(slider.get_attribute("max")) == step_of(page) + 1


def test_play_goes_on_until_it_is_paused_or_at_the_end(visit, run_page):
    page = visit(run_page)
    page.clock.install(time=0)
    page.clock.pause_at(1_000)
    page.get_by_role("button", name="Next").click()
    press(page, "Space")
    page.clock.run_for(1_300)
    page.get_by_role("button", name="Pause").click()
    page.clock.run_for(5_000)
    assert step_of(page) == 3
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(60_000)
    assert step_of(page) == int(page.get_by_role("slider").get_attribute("max"))
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_a_tap_steps_forward_or_back(visit, run_page):
    page = visit(run_page, PHONE, has_touch=True, is_mobile=True)
    for x in (300, 180, 300, 20):
        page.touchscreen.tap(x, 200)
    assert step_of(page) == 2


@pytest.mark.parametrize("viewport", [PHONE, {"width": 700, "height": 360}, {"width": 768, "height": 1024}])
def test_every_slide_fits_the_screen(visit, lesson_page, viewport):
    page = visit(lesson_page, viewport, reduced_motion="reduce")
    for _ in range(int(page.get_by_role("slider").get_attribute("max")) + 1):
        overflow, widths, bottom = page.evaluate("""() => [
            ["html", "main"].map(name => document.querySelector(name)).map(box => box.scrollWidth - box.clientWidth),
            [...document.images].map(image => image.offsetWidth).filter(Boolean),
            document.querySelector("nav").getBoundingClientRect().bottom]""")
        assert (overflow, round(bottom)) == ([0, 0], viewport["height"])
        assert min(widths, default=200) >= 180
        press(page, "ArrowRight")


def test_it_plays_inside_a_sandboxed_frame(visit, run_page, tmp_path):
    shutil.copy(run_page, tmp_path)
    (course := tmp_path / "course.html").write_text(
        '<iframe src="run.html" sandbox="allow-scripts" width="800" height="500"></iframe>'
    )
    page = visit(course)
    frame = page.frame_locator("iframe")
    frame.get_by_role("button", name="Next").click()
    press(page, "ArrowRight")
    expect(frame.locator("#position")).to_contain_text("Step 2 of")


def test_without_scripts_it_is_a_page_to_read_with_the_answers_folded(visit, lesson_page):
    page = visit(lesson_page, java_script_enabled=False)
    assert "Can the SSE rise?" in words_of(page) and "Both steps lower it" not in words_of(page)
    page.get_by_text("Answer", exact=True).nth(1).click()
    assert "The answer: Never." in words_of(page) and "Not quite" not in words_of(page)


def test_names_stay_text(visit, answer, qapp, tmp_path):
    table = tmp_path / "a&amp;b'.csv"
    table.write_text(f'{MARKUP},"y"" onload=""alert(1)"\n0,0\n0,1\n5,5\n5,6\n', encoding="utf-8")
    answer("run", "kmeans", table, "--k", 2, "--web", tmp_path / "a.html")
    page = visit(tmp_path / "a.html")
    page.get_by_text("About").click()
    assert page.title() == page.locator("h1").inner_text() == "k-means on a&amp;b'.csv"
    assert f'{MARKUP} and y" onload="alert(1)' in page.locator("#about").inner_text()
    assert f'{MARKUP} across and y" onload="alert(1) up' in main_picture(page).get_attribute("alt")
    assert (page.locator("script").count(), page.locator("[onload], #about b").count()) == (1, 0)


def test_a_title_slide_has_typeset_text_and_no_notes(visit, lesson_page):
    page = visit(lesson_page)
    assert page.title() == "<i>Means</i> & more"
    assert "Welcome <b>all</b>" in words_of(page) and "this is <u>text</u>" in words_of(page)
    formula = page.get_by_role("img", name=r"\sum_{i=1}^{n}")
    drawn, room = formula.evaluate("svg => [svg.getBBox().width, svg.viewBox.baseVal.width]")
    assert drawn == pytest.approx(room, rel=0.05)
    assert not page.locator("img:visible").count()
    assert "for the teacher" not in lesson_page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("choice", "verdict"),
    [("Never", "Right: Never."), ("Yes <b>often</b>", "Not quite. The answer: Never."), (None, "The answer: Never.")],
)
def test_a_choice_is_judged_only_when_the_answer_is_asked_for(visit, lesson_page, choice, verdict):
    page = visit(lesson_page)
    go_to_slide(page, 3)
    before = words_of(page)
    if choice:
        page.get_by_role("button", name=choice).click()
    assert words_of(page) == before and "Both steps" not in before
    assert not page.locator(".right:visible").count()
    page.get_by_role("button", name="Answer").click()
    assert page.locator(".verdict:visible").all_inner_texts() == [verdict]
    assert "Both steps lower it." in words_of(page)


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE])
def test_a_click_on_the_spot_misses_by_nothing(visit, lesson_page, viewport):
    page = visit(lesson_page, viewport)
    press(page, "ArrowRight")
    asked_at = main_picture(page).bounding_box()
    assert "It goes to" not in words_of(page)
    press(page, "ArrowRight")
    # Centroid 3 is the mean of the green points, of which the legend adds only one.
    spot = places_of(page, THEMES["light"].color(2)).mean(axis=0)
    spot[1] += asked_at["y"] - main_picture(page).bounding_box()["y"]
    misses = []
    for offset in (0, 80):
        press(page, "ArrowLeft")
        page.mouse.click(spot[0] - offset, spot[1])
        expect(page.locator(".guess:visible")).to_have_count(1)
        press(page, "ArrowRight")
        misses.append(float(page.locator(".miss:visible").inner_text()))
    assert misses[0] < 0.3 and misses[1] > 1.5


def test_a_pair_is_picked_by_clicking_two_points(visit, lesson_page):
    page = visit(lesson_page)
    go_to_slide(page, 5)
    dots = places_of(page, THEMES["light"].color(-1))
    groups = fclusterdata(dots[::7], 6, "distance")
    # Six dots, and a smaller one in the legend. Single linkage merges the two that are nearest.
    pixels = np.array([dots[::7][groups == group].mean(axis=0) for group in np.bincount(groups).argsort()[-6:]])
    merged = set(map(int, linkage(pixels)[0, :2]))
    other = min(set(range(6)) - merged)
    for rows, verdict in ((merged, "Right"), ((other, min(merged)), "Not quite")):
        for row in rows:
            page.mouse.click(*pixels[row])
        expect(page.locator(".guess:visible circle")).to_have_count(2)
        press(page, "ArrowRight")
        assert page.locator(".verdict:visible").inner_text().startswith(verdict)
        press(page, "ArrowLeft")


def test_play_waits_at_a_question_and_a_run_plays_to_its_end(visit, lesson_page):
    page = visit(lesson_page)
    page.clock.install(time=0)
    press(page, "Space")
    page.clock.run_for(100_000)
    assert step_of(page) == 2 and "It goes to" not in words_of(page)
    go_to_slide(page, 3)
    press(page, "ArrowRight", "ArrowRight")
    page.clock.run_for(100_000)
    assert step_of(page) == 4
    press(page, "ArrowRight")
    assert step_of(page) == 5


def tab_to_the_plot(page):
    page.get_by_text("About").focus()
    press(page, "Tab")
    expect(page.locator("picture:visible").first).to_be_focused()


def test_a_spot_is_guessed_with_the_keyboard(visit, lesson_page):
    page, misses = visit(lesson_page), []
    press(page, "ArrowRight")
    for keys in (["Shift+ArrowDown"], ["ArrowUp"] * 30):
        tab_to_the_plot(page)
        press(page, *keys)
        assert step_of(page) == 2 and "It goes to" not in words_of(page)
        guess = [float(value) for value in page.locator("#announcer").inner_text().split(", ")]
        press(page, "Enter")
        spot = [float(value) for value in re.search(r"goes to \((.*), (.*)\)", words_of(page)).groups()]
        misses.append(float(page.locator(".miss:visible").inner_text()))
        assert misses[-1] == pytest.approx(math.dist(guess, spot), rel=0.1)
        press(page, "ArrowLeft")
    assert misses[1] > misses[0]


def test_any_pair_is_picked_with_the_keyboard(visit, lesson_page):
    points = scene_of("example:by-hand", "linkage").data.plane
    merged, page = linkage(points)[0, :2].astype(int), visit(lesson_page)
    go_to_slide(page, 5)
    tab_to_the_plot(page)
    reached = []
    for _ in points:
        press(page, "ArrowRight")
        at = [float(value) for value in page.locator("#announcer").inner_text().split(", ")]
        reached.append(np.linalg.norm(points - at, axis=1).argmin())
        if reached[-1] in merged:
            press(page, "Enter")
    assert sorted(reached) == list(range(len(points)))
    press(page, "Escape", "ArrowRight")
    assert page.locator(".verdict:visible").inner_text().startswith("Right")


def test_legend_entries_of_an_svg_stay_apart_in_a_wider_font(visit, answer, qapp, tmp_path):
    answer("run", "kmeans", "example:blobs", "--k", 5, "--export", path := tmp_path / "a.svg")
    path.write_text(
        path.read_text(encoding="utf-8").replace("Inter, Helvetica, Arial, sans-serif", "monospace"), "utf-8"
    )
    boxes = [entry.bounding_box() for entry in visit(path).locator("text", has_text=re.compile(r"^\d: ")).all()]
    gaps = [after["x"] - box["x"] - box["width"] for box, after in pairwise(boxes)]
    assert len(gaps) == 4 and min(gaps) > 15


def test_a_browser_is_told_to_draw_the_letters_that_were_typed(visit, answer, lesson_page, tmp_path):
    picture, steps = tmp_path / "a.svg", tmp_path / "a.html"
    for path in picture, steps:
        answer("run", "kmeans", "example:blobs", "--export", path)
    for path in picture, steps, lesson_page:
        texts = visit(path).locator("text, p, button")
        styles = texts.evaluate_all("texts => texts.map(text => getComputedStyle(text).fontVariantLigatures)")
        assert set(styles) == {"no-contextual"}
