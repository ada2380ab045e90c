"""All that a slide says at one moment, ready to be laid out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from explorer.model.markdown import escaped, to_plain
from explorer.model.words import shortened
from explorer.teaching.staging import Slide


@dataclass(frozen=True)
class SlideWords:
    """Every string is Markdown.

    premise: on a slide of words alone, the question's text, which stays while its answer is given.
    chosen, right: indices of `choices`. The right one is known only once it is revealed.
    question_first: the question stands before the text, which then is its answer.
    stale: the picture is no longer the one that the words are about.
    """

    title: str = ""
    premise: str = ""
    text: str = ""
    ask: str = ""
    choices: tuple[str, ...] = ()
    chosen: int | None = None
    right: int | None = None
    verdict: str = ""
    correct: bool | None = None
    notes: str = ""
    show: str = "both"
    question_first: bool = False
    reveals: bool = False
    stale: bool = False

    def plain(self) -> str:
        title, ask, verdict = (to_plain(line, inline=True) for line in (self.title, self.ask, self.verdict))
        return "\n".join(filter(None, (title, to_plain(self.premise), ask, verdict, to_plain(self.text))))


def verdict_on(slide: Slide, correct: bool | None = None, miss: str = "") -> str:
    """miss: how far a click was from the answer."""
    question = slide.question
    if question is None or not (slide.reveals and question.answer):
        return ""
    if question.spot is not None:
        return f"It goes to {question.answer}{f', {miss} from your guess' if miss else ''}."
    opening = {True: "Right", False: "Not quite. The answer", None: "The answer"}[correct]
    return f"{opening}: {question.answer.rstrip('.')}."


def _words_of(slide: Slide, lesson_title: str) -> SlideWords:
    """Before anyone has answered. A slide with no words at all has no heading either."""
    question = slide.question
    has_words = slide.text or question or not slide.has_picture
    title = slide.title or (escaped(shortened(lesson_title, 200)) if has_words else "")
    words = SlideWords(title, text=slide.text, show=slide.show, reveals=slide.reveals)
    if question is None:
        return words
    right = question.correct if slide.reveals else None
    return replace(words, ask=question.ask, choices=question.choices, right=right, verdict=verdict_on(slide))


def step_words(slides: Sequence[Slide], lesson_title: str) -> list[SlideWords]:
    """Of one step's slides, so that a question keeps its place when its answer comes."""
    words = [_words_of(slide, lesson_title) for slide in slides]
    if len(words) == 1:
        return words
    asking, answer = words
    if any(slide.has_picture for slide in slides):
        return [replace(each, question_first=not asking.text) for each in words]
    return [replace(each, premise=asking.text, question_first=True) for each in (replace(asking, text=""), answer)]


def summary_of(slide: Slide) -> str:
    """A few plain words to know the slide by."""
    words = to_plain(slide.title, inline=True, abridged=True) or to_plain(slide.text, abridged=True)
    words = words or (to_plain(slide.question.ask, inline=True, abridged=True) if slide.question else "Picture")
    return shortened(" ".join(words.split()), 60)
