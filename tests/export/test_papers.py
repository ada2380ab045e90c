"""Worked solutions, exercises and worksheets, as they are printed."""

import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from explorer.cli.main import main
from explorer.export.paper_html import paper_html
from explorer.export.paper_latex import papers_latex
from explorer.export.paper_pdf import papers_pdf
from explorer.io.sessions import Session, write_session
from explorer.model.dataset import Dataset
from explorer.model.document import END, Document
from explorer.model.prose import Sheet
from explorer.model.table import Column, Table
from explorer.teaching.paper import Section
from explorer.teaching.paper_text import blocks_text, paper_text
from explorer.teaching.practice.generators import new_problem
from explorer.teaching.practice.kinds import KINDS
from explorer.teaching.practice.sheets import exercise_paper
from explorer.teaching.worked_solution import worked_solution
from tests.documents import scene_of

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")
needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")

NAMES = [r"\input{x}", "50%&#$", "a_b^c~d", "[1]*{", "<b>|--", "=A1", "Zoë Ørsted", "北京 Ωж😀", "two\n\nlines"]
COLUMNS = ("cost $ & %", r"\end{document}")


def oddly_named():
    table = Table.of_points(np.random.default_rng(1).normal(size=(len(NAMES), 2)), COLUMNS, "}\\bye%")
    return Dataset(table.with_column(Column.of_words("name", NAMES)), COLUMNS, names="name")


def solutions(data):
    runs = {"kmeans": {"k": 2}, "linkage": {"method": "ward"}, "em": {"k": 2, "max_iter": 1}, "dbscan": {}}
    return [worked_solution(lab, scene_of(data, lab, **settings)) for lab, settings in runs.items()]


def text_in(path):
    return subprocess.run(["pdftotext", "-raw", path, "-"], capture_output=True, check=True, encoding="utf-8").stdout


def numbers_in(text):
    return set(re.findall(r"-?\d+\.\d+", text.replace("−", "-")))


def compiled(folder, papers):
    (folder / "paper.tex").write_text(papers_latex(papers), encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, encoding="latin-1", check=False)
    assert run.returncode == 0, run.stdout[-2_000:]
    assert not [excess for excess in re.findall(r"Overfull \\hbox \(([\d.]+)pt", run.stdout) if float(excess) > 30]
    return text_in(folder / "paper.pdf")


@needs_latex
@needs_poppler
def test_the_latex_compiles_with_any_names_as_text(tmp_path):
    text = compiled(tmp_path, solutions(oddly_named()))
    for name in (*NAMES[:7], *COLUMNS, "}\\bye%", "[U+5317][U+4EAC]", "two lines"):
        assert name in text


@needs_latex
@needs_poppler
def test_the_latex_of_every_exercise_and_of_the_largest_tables_compiles(tmp_path):
    problems = [new_problem(kind, "large", 0) for kind in KINDS]
    papers = [exercise_paper(problem, answers) for problem in problems for answers in (False, True)]
    largest = solutions(1e6 * np.random.default_rng(0).normal(size=(30, 6)))
    papers += [replace(paper, sections=[*paper.sections[:3], *paper.sections[-4:]]) for paper in largest]
    papers.append(worked_solution("features", scene_of("example:wine", "features", search="filter")))
    text = compiled(tmp_path, papers)
    assert all(paper.title.replace("'", "’") in text for paper in papers)


@needs_poppler
def test_the_pdf_holds_every_cell_of_the_whole_run(qapp, tmp_path):
    for paper in solutions(np.random.default_rng(0).normal(size=(20, 2))):
        (tmp_path / "paper.pdf").write_bytes(papers_pdf([paper]))
        assert numbers_in(paper_text(paper)) <= numbers_in(text_in(tmp_path / "paper.pdf"))


@needs_poppler
def test_text_copied_from_a_pdf_keeps_its_signs(qapp, tmp_path):
    typed = ["−3.5", "6.5×10⁻⁶", "(1+2)=3", "[A-B]", "12:30", "3x4", "a->b"]
    paper = replace(solutions(oddly_named())[0], sections=[Section("", [Sheet([typed, typed])])])
    (tmp_path / "paper.pdf").write_bytes(papers_pdf([paper]))
    assert set(typed) <= set(text_in(tmp_path / "paper.pdf").split())


def test_names_stay_text_in_html_and_in_a_spreadsheet(qapp):
    paper = solutions(oddly_named())[0]
    assert b"&lt;b&gt;|--" in paper_html(paper)
    assert b"<b>|" not in paper_html(paper)
    assert not re.search(r"(^|\t)=", paper_text(paper), re.MULTILINE)
    assert "\t-1.3032\n" in paper_text(paper)


def test_the_command_line_writes_a_worked_solution_and_an_exercise(qapp, tmp_path, capsys, refusal):
    assert main(["run", "linkage", "example:by-hand", "--worked", str(tmp_path / "run.tex")]) == 0
    assert "Merge 5" in (tmp_path / "run.tex").read_text(encoding="utf-8")
    assert "30 points" in refusal("run", "kmeans", "example:blobs", "--worked", tmp_path / "large.pdf")
    for suffix in (".html", ".pdf", ".tex"):
        assert main(["lessons", "exercise-kmeans", "--answers", "--export", str(tmp_path / f"key{suffix}")]) == 0
    assert main(["lessons", "exercise-linkage", "--seed", "7", "--size", "large", "--answers"]) == 0
    assert "Complete linkage by hand (answers)" in capsys.readouterr().out
    assert "The kinds are" in refusal("lessons", "exercise-chess")


def test_a_pasted_name_in_quotes_opens_no_quotation_and_runs_no_formula():
    assert blocks_text([Sheet([['"=1+1"', '"Al', "=A1", "−2"]])]).split("\t") == ['\'"=1+1"', "'\"Al", "'=A1", "-2"]


@pytest.mark.parametrize(
    ("option", "name"), [("--export", "a.html"), ("--export", "a.csv"), ("--report", "a.html"), ("--worked", "a.html")]
)
def test_a_title_or_a_cell_that_is_no_unicode_is_written_with_a_question_mark(qapp, tmp_path, option, name):
    table = Table.of_points(np.arange(12.0).reshape(6, 2), title="caf\udce9")
    data = Dataset(table.with_column(Column.of_words("name", ["caf\udce9", *"bcdef"])), ("x", "y"))
    write_session(tmp_path / "a.cxs", Session(Document(data), {"kmeans": END}))
    assert main(["run", "kmeans", str(tmp_path / "a.cxs"), "--json", option, str(tmp_path / name)]) == 0
    assert b"caf?" in (tmp_path / name).read_bytes()
