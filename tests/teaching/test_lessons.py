import os
import random
import tomllib
from copy import deepcopy
from datetime import date
from pathlib import Path

import numpy as np
import pytest
import tomli_w

from explorer.asset_folder import ASSETS
from explorer.cli.main import main
from explorer.core.errors import InputError
from explorer.labs.base.titles import LAB_TITLES
from explorer.labs.registry import lab_named
from explorer.model.markdown import to_plain
from explorer.teaching.catalog import bundled_titles, find_script
from explorer.teaching.staging import stage

OPENING = 'title = "Mine"\n[[steps]]\nexample = "stuck"\n[[steps]]\n'


def staged(tmp_path, text):
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
    return stage(find_script(str(tmp_path / "mine.toml")))


@pytest.mark.parametrize(
    ("mistake", "key"),
    [
        ('txet = "a"', "txet"),
        ("text = 3", "text"),
        ('show = "nothing"', "show"),
        ('question = { ask = "?", choices = [{text = "a"}, {text = "b"}] }', "choices"),
        ('question = { ask = "?", fact = "k", choices = [{text = "a", right = true}, {text = "b"}] }', "choices"),
        ('show = "text"\nquestion = { ask = "?", spot = ["center", 0] }', "question"),
        ('text = "{sse.__class__}"', "text"),
        ('lab = "kmens"', "lab"),
        ('example = "../../secret"', "example"),
        ('data = "absent"', "data"),
        ("settings = { k = 0 }", "settings"),
        ("select = [99]", "select"),
        ('place = "middle"', "place"),
        ('question = { ask = "?", pair = true }', "pair"),
        ('question = { ask = "?", fact = "sse", choices = [{text = "a", is = 1}, {text = "b", is = 2}] }', "choices"),
    ],
)
def test_a_mistake_is_reported_with_its_step_and_key(tmp_path, mistake, key):
    with pytest.raises(InputError, match=f'step 2, .*key "{key}"'):
        staged(tmp_path, OPENING + mistake)


def test_numbers_in_the_text_come_from_the_run(tmp_path):
    text = 'place = "end"\ntext = "{sse} and {history.0}, {{braces}}, {__import__(\'os\')}"'
    assert to_plain(staged(tmp_path, OPENING + text).slides[1].text) == "40 and 80, {braces}, {__import__('os')}"


def test_a_lesson_from_a_newer_version_is_refused(tmp_path):
    with pytest.raises(InputError, match="newer"):
        staged(tmp_path, "format = 99\n" + OPENING)


def entries(holder):
    """Every value at any depth, as what holds it and its key there."""
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from entries(holder[key])


@pytest.mark.parametrize("seed", range(int(os.environ.get("MONKEY_TRIALS", "40"))))
def test_a_mutated_lesson_opens_or_is_refused(tmp_path, seed):
    rng = random.Random(seed)
    lesson = tomllib.loads(rng.choice(sorted((ASSETS / "lessons").glob("*.toml"))).read_text(encoding="utf-8"))
    steps = lesson["steps"] = lesson["steps"][: rng.randint(1, 5)]
    holder, key = rng.choice(list(entries(rng.choice([lesson, steps[-1], steps[-1]]))))
    alike = [other[name] for other, name in entries(lesson) if type(other[name]) is type(holder[key])]
    odd = [-1, 0, 99, 10**18, 1e308, "", [], [[]], {}, True, "{k}", "{sse.9}", [{}, {}], date(1979, 5, 27), np.nan]
    holder[key] = deepcopy(rng.choice(rng.choice([odd, alike, [*LAB_TITLES, "cities", "one-column"]])))
    if rng.random() < 0.2:
        del holder[key]
    try:
        for slide in staged(tmp_path, tomli_w.dumps(lesson)).slides:
            assert lab_named(slide.document.lab).frame(slide.scene).caption
    except InputError as error:
        assert len(str(error).splitlines()) == 1


def test_the_command_line_lists_the_lessons(answer):
    lessons = answer("lessons")["lessons"]
    assert len(lessons) == len(bundled_titles())
    assert all(lesson["labs"] and lesson["steps"] >= 5 for lesson in lessons)


def test_only_the_key_has_the_answers(qapp, tmp_path):
    for name, extra in (("sheet.html", []), ("key.html", ["--answers"]), ("key.pdf", ["--answers"])):
        assert main(["lessons", "stuck", "--export", str(tmp_path / name), *extra]) == 0
    sheet, key = ((tmp_path / name).read_text(encoding="utf-8") for name in ("sheet.html", "key.html"))
    assert (sheet.count("<img"), "of 40" in sheet, "of 40" in key) == (3, False, True)
    assert (tmp_path / "key.pdf").read_bytes().startswith(b"%PDF")


def test_a_lesson_saved_in_format_1_still_plays():
    slides = stage(find_script(str(Path(__file__).with_name("format-1-lesson.toml")))).slides
    assert [slide.question.answer for slide in slides if slide.reveals] == ["No", "Yes", "No", "No"]
    assert "{abc}{de}{f}" in slides[0].text
