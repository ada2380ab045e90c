"""`homework`: its files, its seeds and its care for the folder."""

import csv
import json
import re
import shutil
import subprocess
import zipfile
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.app.files.preferences import HOME_VARIABLE
from explorer.core.errors import InputError
from explorer.core.progress import Cancelled, watched_by
from explorer.export.homework.folder import make_homework
from explorer.io.folders import distinct_stems
from explorer.teaching.homework import assignment
from explorer.teaching.homework.record import Homework, entries_for
from explorer.teaching.homework.students import Student, unnamed
from explorer.teaching.practice.generators import new_problem

pytestmark = pytest.mark.usefixtures("qapp")

FILES = {"key.pdf", "all-sheets.pdf", "answers.csv", "problems.tex", "moodle.xml", "qti.zip", "homework.json"}
ODD_NAMES = ["=1+1", r"O'Neil \end{document} 50% & $_#", "../up", "CON", "<b>Zoë</b>", "李明", "Ann Lee", "ann lee"]


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def sheets(folder):
    return contents(folder / "sheets")


def rows_of(folder):
    with (folder / "answers.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.fixture
def command(tmp_path):
    """The arguments for a class of these names, into this folder under tmp_path."""

    def arguments(names, folder="out", *options, kind="em"):
        with (path := tmp_path / "class.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([["name"], *([name] for name in names)])
        return "homework", kind, "--students", path, "--out", tmp_path / folder, *options

    return arguments


@pytest.mark.parametrize("kind", ["kmeans", "linkage", "em", "dbscan", "features"])
def test_each_kind_writes_the_whole_set(answer, command, tmp_path, kind):
    made = answer(*command(["Ann Lee", "Bo Roy"], kind=kind))
    out = tmp_path / "out"
    assert contents(out).keys() == FILES | {"sheets/Ann Lee.pdf", "sheets/Bo Roy.pdf"}
    entries = json.loads((out / "homework.json").read_bytes())["entries"]
    for row, entry in zip(rows_of(out)[1:], entries, strict=True):
        problem = new_problem(made["kind"], "medium", int(entry["draw"], 16))
        assert row[0] == entry["student"]["name"]
        assert row[4:] == [text for task in problem.tasks for text in task.answers]


def test_only_the_record_has_the_seed_and_no_bank_has_a_name(answer, command, tmp_path):
    seed = answer(*command(["Ann Lee"]))["seed"].encode()
    files = contents(tmp_path / "out")
    with zipfile.ZipFile(tmp_path / "out/qti.zip") as package:
        files["qti.zip"] = b"".join(map(package.read, package.namelist()))
    assert [name for name, content in files.items() if seed in content] == ["homework.json"]
    assert b"Ann" not in files["moodle.xml"] + files["qti.zip"]


def test_the_default_seed_repeats_for_its_user_and_nobody_else(answer, command, tmp_path, monkeypatch):
    seed = answer(*command(["Ann"], "first"))["seed"]
    answer(*command(["Ann"], "second"))
    assert contents(tmp_path / "first") == contents(tmp_path / "second")
    assert answer(*command(["Ann"], "resit", "--title", "Resit"))["seed"] != seed
    monkeypatch.setenv(HOME_VARIABLE, str(tmp_path / "elsewhere"))
    answer(*command(["Ann"], "guessed"))
    assert rows_of(tmp_path / "guessed") != rows_of(tmp_path / "first")
    answer(*command(["Ann"], "told", "--seed", seed))
    assert contents(tmp_path / "told") == contents(tmp_path / "first")


@pytest.mark.parametrize("folder", ["out", "new"])
def test_a_late_student_changes_no_other_sheet(answer, command, tmp_path, folder):
    answer(*command(["Bo", "Cy"]))
    before = sheets(tmp_path / "out")
    answer(*command(["Ann", "Cy", "Bo"], folder))
    after = sheets(tmp_path / folder)
    assert after.pop("Ann.pdf") and after == before


def test_a_corrected_name_or_a_namesake_keeps_the_problem():
    homework = Homework("em", "small", "", 1)
    first = [each.entry for each in assignment.assign(homework, entries_for([Student("An", "1"), Student("Bo", "2")]))]
    students = [Student("Bo", "3"), Student("Bo", "2"), Student("Ann", "1")]
    late, bo, ann = (each.entry for each in assignment.assign(homework, entries_for(students, first)))
    assert [(each.number, each.draw) for each in (ann, bo)] == [(each.number, each.draw) for each in first]
    assert late.number == 3 and late.draw not in (ann.draw, bo.draw)


def test_a_problem_that_is_taken_is_drawn_again(monkeypatch):
    few = [new_problem("em", "small", seed) for seed in range(5)]
    monkeypatch.setattr(assignment, "new_problem", lambda kind, size, seed: few[seed % 5])
    assigned = assignment.assign(Homework("em", "small", "", 1), entries_for(unnamed(5)))
    assert {each.problem for each in assigned} == set(few)


def test_odd_names_stay_text(answer, command, tmp_path):
    answer(*command(ODD_NAMES))
    rows = rows_of(out := tmp_path / "out")[1:]
    assert [row[0] for row in rows] == ["'=1+1", *ODD_NAMES[1:-1], "ann lee (2)"]
    assert len(sheets(out)) == len(ODD_NAMES) and all((out / row[3]).is_file() for row in rows)


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs LaTeX and pdftotext")
def test_the_latex_compiles_and_a_sheet_names_only_its_student(answer, command, tmp_path):
    def text_of(name):
        return subprocess.run(["pdftotext", name, "-"], cwd=tmp_path / "out", capture_output=True, check=True).stdout

    answer(*command(ODD_NAMES))
    latex = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "problems.tex"]
    subprocess.run(latex, cwd=tmp_path / "out", capture_output=True, check=True)
    assert rb"\end{document} 50% & $_#" in text_of("problems.pdf")
    sheet = text_of("sheets/b Zoë b.pdf").decode()
    assert [name for name in ODD_NAMES if name in sheet] == ["<b>Zoë</b>"]
    key = text_of("key.pdf").decode()
    footers = re.findall(r"Page \d+ of \d+ · ?(.*)", key)
    assert len(footers) == key.count("\f")
    # The Chinese name has letters only where a font for it is installed.
    assert set(footers) - {"李明", ""} == {*ODD_NAMES, "ann lee (2)"} - {"李明", "ann lee"}
    pages = text_of("problems.pdf").decode().split("\f")[:-1]
    assert sum("<b>Zoë</b>" in page for page in pages) == len(pages) / len(ODD_NAMES)


@pytest.mark.skipif(not (shutil.which("xelatex") and shutil.which("pdftotext")), reason="needs XeLaTeX and pdftotext")
def test_xelatex_prints_a_name_or_else_its_codes(answer, command, tmp_path):
    answer(*command(["Иван Петров", "Σοφία", "\u1b33\u1b34 Bali"]))
    run = partial(subprocess.run, cwd=tmp_path / "out", capture_output=True, check=True)
    run(["xelatex", "-halt-on-error", "-interaction=batchmode", "problems.tex"])
    text = run(["pdftotext", "problems.pdf", "-"]).stdout.decode()
    assert "Иван Петров" in text and "Σοφία" in text and "[U+1B33][U+1B34] Bali" in text


def test_a_sheet_takes_no_second_page_for_a_few_lines(answer, qapp, tmp_path):
    answer("homework", "kmeans", "--count", 3, "--out", tmp_path / "out")
    assert (tmp_path / "out/all-sheets.pdf").read_bytes().count(b"/Type /Page\n") == 3


@given(st.lists(st.sampled_from(["a/b", "a:b", "A B", "nul.x", "COM1", "é", "e\u0301", "..", "李" * 99]) | st.text()))
def test_file_names_are_portable_and_distinct(names):
    stems = distinct_stems(names)
    assert len({stem.casefold().replace("e\u0301", "é") for stem in stems}) == len(names)
    for stem in stems:
        assert not set(stem) & set('<>:"/\\|?*\0\n') and len(stem.encode()) < 100
        assert stem[0] not in ". -" and stem[-1] not in ". " and stem.split(".")[0].lower() not in ("nul", "com1")


def test_nothing_is_replaced_or_mixed_unasked(answer, refusal, command, tmp_path):
    (out := tmp_path / "out").mkdir()
    (out / "notes.txt").write_text("mine")
    assert "notes.txt" in refusal(*command(["Ann", "Bo"]))
    answer(*command(["Ann", "Bo"], "out", "--force"))
    (out / "problems.tex").write_text("edited")
    (out / "sheets/scan.pdf").write_text("mine")
    before = contents(out)
    assert "problems.tex" in refusal(*command(["Ann", "Bo", "Cy"]))
    assert "Bo" in refusal(*command(["Ann"]))
    assert "other problems" in refusal(*command(["Ann", "Bo"], kind="dbscan"))
    assert "other problems" in refusal(*command(["Ann", "Bo"], "out", "--seed", "1"))
    assert contents(out) == before
    answer(*command(["Ann"], "out", "--force"))
    assert contents(out).keys() == FILES | {"notes.txt", "sheets/scan.pdf", "sheets/Ann.pdf"}


def test_the_class_list_is_never_replaced(refusal, tmp_path):
    (path := tmp_path / "answers.csv").write_bytes(b"Ann\n")
    assert "overwrite" in refusal("homework", "em", "--students", path, "--out", tmp_path, "--force")
    assert contents(tmp_path) == {"answers.csv": b"Ann\n"}


@pytest.mark.parametrize("at", [0.1, 0.6, 1])
def test_progress_rises_and_a_cancelled_run_leaves_nothing(tmp_path, at):
    shares = [0]

    def watch(share):
        if shares[-1] >= at and (at < 1 or any(tmp_path.iterdir())):
            raise Cancelled
        shares.append(share or shares[-1])

    with pytest.raises(Cancelled), watched_by(watch):
        make_homework(tmp_path / "term/out", Homework("em", "small", "Title", 1), unnamed(3))
    assert not any(tmp_path.iterdir())
    assert shares == sorted(shares)


def test_a_locked_file_leaves_the_earlier_set_whole(tmp_path, monkeypatch):
    homework, rename = Homework("em", "small", "Title", 1), Path.rename
    make_homework(tmp_path, homework, unnamed(2))
    before = contents(tmp_path)

    def failing(source, target):
        if source.name.startswith("new") and target.name == "qti.zip":
            raise PermissionError(13, "Permission denied")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", failing)
    with pytest.raises(InputError, match="another program"):
        make_homework(tmp_path, homework, unnamed(3))
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["em", "--count", "0"], "1 to 1,000"),
        (["em", "--count", "2", "--seed", "x"], "whole number"),
        (["em", "--count", "2", "--method", "ward"], "--method"),
        (["em", "--students", "missing.csv"], "missing.csv"),
        (["tarot", "--count", "2"], "kmeans"),
        (["em"], "--students"),
    ],
)
def test_bad_input_is_refused(refusal, tmp_path, options, cause):
    assert cause in refusal("homework", *options, "--out", tmp_path / "out")
    assert not any(tmp_path.iterdir())
