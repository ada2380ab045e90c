"""What people drop on the window without tidying it first."""

import itertools
import zipfile

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QFileDialog

from explorer.io.tables.reader import read_table
from explorer.labs.shared.plots import AS_NUMBERS, STANDARDIZE
from explorer.model.dissimilarity import Dissimilarity, is_surely_matrix
from explorer.views.panels.table.row_view import RowView
from tests.dialogs import open_dialog
from tests.hands import drop
from tests.io.tables.workbooks import write_xlsx

TOWNS = ["Oslo", "Rome", "Bern", "Wien", "Kiel"]
ROADS = np.abs(np.subtract.outer([0, 3, 7, 15, 31], [0, 3, 7, 15, 31]))


def road_chart(diagonal, half, elsewhere):
    rows = [["km", *TOWNS]]
    for row, town in enumerate(TOWNS):
        cells = [int(km) if half(row, column) else elsewhere for column, km in enumerate(ROADS[row])]
        cells[row] = diagonal
        rows.append([town, *cells])
    return rows


def write_csv(path, rows):
    path.write_text("\n".join(",".join(map(str, row)) for row in rows), encoding="utf-8")
    return path


def test_a_road_chart_is_a_matrix_whatever_stands_on_its_diagonal_and_in_its_other_half(tmp_path):
    for layout in itertools.product(["-", "–", "x", ""], [np.greater, np.less, np.not_equal], ["", "-"]):
        write_xlsx(tmp_path / "roads.xlsx", {"Roads": road_chart(*layout)})
        for path in (tmp_path / "roads.xlsx", write_csv(tmp_path / "roads.csv", road_chart(*layout))):
            table = read_table(path)
            assert is_surely_matrix(table), (path.name, layout)
            assert np.array_equal(Dissimilarity.of_table(table).values, ROADS)


def test_a_dropped_road_chart_opens_in_linkage_and_what_is_no_table_leaves_it_there(launch, tmp_path):
    user = launch()
    write_xlsx(tmp_path / "roads.xlsx", {"Roads": road_chart("–", np.greater, "")})
    drop(user, tmp_path / "roads.xlsx")
    assert user.controller.document.lab == "linkage"
    assert not user.window.isWindowModified()
    texts = {
        "letter.txt": "Dear class,\n\nThanks for the notes, they helped a lot.\nSee you soon, and bring the book.\n",
        "notes.txt": "Lecture 4, clustering\nExam on 12 June, room 101.\nBuy milk, eggs, 2 lemons\nCall home\n",
        "page.html": "<!doctype html>\n<p>a, b</p>\n<p>c, d</p>\n",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    for name in ("essay.docx", "talk.pptx", "tables.zip"):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr("part.xml", "<a/>")
    causes = "lines of text", "lines of text", "a web page", "a text document", "a presentation", "Unpack it"
    for name, cause in zip([*texts, "essay.docx", "talk.pptx", "tables.zip"], causes, strict=True):
        drop(user, tmp_path / name)
        assert name in user.banner and cause in user.banner
        assert np.array_equal(user.data.matrix.values, ROADS)
    Image.effect_noise((20, 20), 50).convert("RGB").save(tmp_path / "photo.png")
    drop(user, tmp_path / "photo.png")
    assert user.controller.document.lab == "kmeans" and not user.banner


def test_a_table_of_words_alone_is_still_a_table(tmp_path):
    rows = [["I like my job.", "I sleep well at night."], *[["Agree a lot", "Do not agree at all"], ["Agree", ""]] * 3]
    assert len(read_table(write_csv(tmp_path / "answers.csv", rows))) == 6


@pytest.fixture
def survey(tmp_path):
    rng = np.random.default_rng(0)
    rows = [["Respondent's full name", "Faculty of study", "Sleep", "Age", "Income", "Study", "Grade", "Postcode"]]
    for row in range(60):
        numbers = rng.normal([7, 22, 900, 20, 2.5], [1, 2, 300, 5, 0.5]).round(1).tolist()
        rows.append([f"Respondent {row}", "Law", *numbers, rng.choice([10115, 14195])])
    rows[9][5] = "10-15"
    return write_csv(tmp_path / "survey.csv", rows)


def notices(user):
    return " ".join(notice.text for notice in user.frame.stage.notices)


def test_the_plot_leads_from_a_raw_survey_to_all_its_measurements_on_one_scale(launch, survey):
    user = launch(survey)
    user.click(*user.handle("all columns"))
    assert user.data.columns == ("Sleep", "Age", "Income", "Grade")
    assert "among the numbers: Study." in notices(user)
    user.click(*user.handle(AS_NUMBERS, "Study"))
    assert user.data.columns == ("Sleep", "Age", "Income", "Study", "Grade")
    assert user.data.skipped == 1
    user.key("Ctrl+T")
    grid = user.window.findChild(RowView)
    assert grid.columnViewportPosition(grid.columnAt(0)) == 0 < grid.columnAt(0)
    user.click(*user.handle(*STANDARDIZE))
    assert user.data.standardize and "outweighs" not in notices(user) and "Study" not in notices(user)


def test_a_column_that_outweighs_the_others_is_named_even_where_the_axes_look_alike(launch, tmp_path):
    points = np.random.default_rng(0).normal(size=(50, 5)) * [1, 1, 300, 150, 1]
    user = launch(write_csv(tmp_path / "wide.csv", [["a", "b", "Income", "Rent", "c"], *points]))
    assert "outweighs" not in notices(user)
    user.click(*user.handle("all columns"))
    assert "Income outweighs the other columns." in notices(user)


def test_the_open_dialog_fits_a_projector(launch):
    user = launch()
    user.key("Ctrl+O")
    assert open_dialog(user, QFileDialog).minimumSizeHint().width() < 800
    open_dialog(user).reject()
