import json
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.model import latex
from explorer.model.markdown import escaped, parsed, to_html, to_plain
from explorer.teaching.authoring import standalone
from explorer.teaching.script import script_of
from explorer.teaching.staging import stage
from explorer.teaching.templates import filled, from_plain

SIGNS = [*"\\`*_$|^#>~-+.()[]<&!1a ", "$$", "\\(", "\\)", "\\[", "\\]", "```", "\\frac", "1. ", "&amp;"]
lines = st.lists(st.sampled_from(SIGNS), max_size=12).map(lambda signs: " ".join("".join(signs).split()))


def lesson_of(*steps, format=2):
    return stage(script_of("mine", {"format": format, "title": "Mine", "steps": [{"example": "stuck"}, *steps]}))


def said(text, format=2):
    return lesson_of({"text": text}, format=format).slides[1].text


def formulas(text):
    return [formula.written for formula in parsed(text, False).formulas if formula.typeset]


@pytest.mark.parametrize(
    "written",
    [r"$\sum_{i=1}^{n} x_i$", r"$\mu_{c_i}$", r"$$\frac{n}{k}$$", r"\(a^{{n}}\)", r"\[a<b\]", r"$ \argmin_{k} $"],
)
def test_the_braces_of_a_formula_are_not_facts(written):
    text = said(f"For {{n}} points, {written}.")
    assert (text, formulas(text)) == (f"For 6 points, {written}.", [written])


@pytest.mark.parametrize(
    "typed",
    [
        "It costs $5 and $6, or $7-$8.",
        "It costs 5$, 6$ or 7 $ and 8 $.",
        r"\sum_{i=1}^{n} and \mu_{c_i} and \frac{n}{k} and x^{n}",
        r"$\frac{a$ and $x^$ and $\unknown{x}$ and $\text{中}$",
        "<script>alert(1)</script> &amp; ![a](picture.png) [b](page.html)",
        "{nothing} and {a, b}",
    ],
)
def test_what_cannot_be_typeset_is_shown_as_typed(typed):
    text = said(typed)
    assert (to_plain(text), formulas(text)) == (typed, [])
    assert set(re.findall(r"<(\w+)", to_html(text))) <= {"p", "code"}


def test_the_author_hears_of_what_is_shown_as_typed():
    assert lesson_of({"text": "{ssee} and $x^$"}).remarks == [
        "Step 2: There is no fact {ssee} here, so it is shown as typed.",
        "Step 2: $x^$ cannot be typeset, so it is shown as typed.",
    ]


@pytest.mark.parametrize(
    "words", ["1,234.5", "−3×10⁻⁵", "12%", "{a, b} and {c}", "petal_length", "$5 #1 \\", "50% off"]
)
def test_a_fact_can_stand_in_a_formula(words):
    text = filled(r"$x = \fact{n}$", lambda name, style: words)
    assert formulas(text) == [text]


def test_a_percent_sign_begins_no_comment():
    assert (
        latex.typeset_latex("50% x", False) == latex.typeset_latex(r"50\% x", False) != latex.typeset_latex("50", False)
    )


def test_a_fact_in_a_formula_comes_from_the_run():
    assert said(r"$k^{n} = \fact{k}^{\fact{n}}$") == "$k^{n} = {3}^{{6}}$"


@settings(deadline=None, derandomize=True, max_examples=300)
@given(lines, lines)
def test_plain_text_and_facts_keep_every_character(first, second):
    assert to_plain(escaped(first)) == first
    assert to_plain(filled(from_plain(f"{first}x{{n}}"), lambda name, style: second)) == f"{first}x{second}"


def test_a_text_of_format_1_says_what_it_said():
    typed, shown = "# *a* $x$ \\frac{n}\n\n- x^{n} {{n}}", "# *a* $x$ \\frac6 - x^6 {n}"
    lesson = lesson_of({"text": typed}, format=1)
    for slide in (lesson.slides[1], stage(standalone(lesson)).slides[1]):
        assert to_html(slide.text).strip() == f"<p>{shown}</p>"


@pytest.mark.parametrize(
    "monster",
    [
        r"\frac{1}{" * 40 + "x" + "}" * 40,
        r"\def\a#1{\a{#1#1}}\a{x}",
        r"\left(\rule{1em}{99999999em}\right)",
        "{" * 900,
        "x" * 3_000,
    ],
    ids=len,
)
def test_a_monstrous_formula_is_given_up(monster, monkeypatch):
    monkeypatch.setattr(latex, "_MOST_SECONDS", 0.1)
    assert latex.typeset_latex(monster, True) is None
    monkeypatch.undo()
    assert latex.typeset_latex(f"x_{{{len(monster)}}}", True)


def test_the_formulas_of_one_text_have_a_limit_in_all():
    assert len(to_html(" ".join(["$abcdefghij$"] * 1_500))) < 2_000_000


def test_html_has_formulas_as_drawings_that_fetch_nothing():
    html = to_html('**a** $\\color{url(picture.svg)}{x} \\text{"} \\href{page.html}{y}$\n\n- $$\\frac{1}{2}$$')
    elements = list(ElementTree.fromstring(f"<div>{html}</div>").iter())
    assert {element.tag.rpartition("}")[2] for element in elements} >= {"strong", "li", "svg", "path"}
    attributes = [{**element.attrib, "aria-label": ""} for element in elements]
    assert not re.search("url|href|page", json.dumps(attributes))


def test_a_choice_begins_no_list_or_quotation():
    assert [to_html(text, inline=True) for text in ("> 5", "1. *a*")] == ["&gt; 5", "1. <em>a</em>"]


def test_a_marked_choice_is_the_answer_and_words_alone_do_not_move_the_run():
    question = {"ask": "Which?", "choices": [{"text": "$k$"}, {"text": "$n$", "right": True}]}
    _, asked, revealed = lesson_of({"show": "text", "question": question}).slides
    assert (revealed.question.answer, revealed.show, revealed.place) == ("$n$", "text", asked.place)


def test_the_typesetters_are_not_imported_with_the_window():
    program = "import sys, explorer.app.launch; print({'ziamath', 'markdown_it'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


@pytest.mark.parametrize("format", [1, 2])
def test_a_fact_before_a_period_begins_no_list(format):
    assert (
        to_html(lesson_of({"text": "{n}. That is all."}, format=format).slides[1].text).strip()
        == "<p>6. That is all.</p>"
    )
