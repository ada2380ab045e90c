import csv
import threading

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.datasets import load_digits

from explorer.asset_folder import ASSETS
from explorer.core.progress import checkpoint
from explorer.description.keys import COLOR_BY, CONTINUE, DISTRIBUTION, GO_TO_END, NAME
from explorer.description.reruns import Reruns
from explorer.io.sessions import read_session
from explorer.labs.base.titles import ALGORITHMS
from explorer.model.frame import Page, Split, plot_of, plots_in
from explorer.model.prose import Sheet
from tests.dialogs import choose_file
from tests.driver import LEFT
from tests.legibility import faults_in


def view(user):
    return user.window.clusters.view


def blocks(figure):
    if isinstance(figure, Split):
        return [block for part in figure.parts for block in blocks(part)]
    return list(figure.blocks) if isinstance(figure, Page) else []


def tables(user):
    sheets = (block for block in blocks(view(user).describing.figure()) if isinstance(block, Sheet))
    return [[[getattr(cell, "text", cell) for cell in row] for row in sheet.rows] for sheet in sheets]


def words(user):
    return " ".join(getattr(block, "text", "") for block in blocks(view(user).describing.figure()))


def click_where(user, canvas, is_wanted):
    target = next(target for target in canvas.targets() if is_wanted(target) and not target.rect.isEmpty())
    user.click(canvas, target.rect.center().toPoint())


def click_cell(user, *key):
    click_where(user, view(user).canvas, lambda target: target.key == key)


def type_name(user, text, then):
    QTest.keyClicks(QApplication.focusWidget(), text)
    user.key(then)


def legend(user):
    return [entry.text for entry in plot_of(user.frame).legend]


def described(launch, *arguments, **settings):
    user = launch(*arguments, **settings)
    user.key("End")
    user.press("Clusters")
    return user


def test_from_the_customer_table_to_a_report_with_named_clusters(launch, tmp_path):
    user, names = launch(), ["Students", "<b>Rich</b> & rare", "=Regulars", "Retired"]
    user.key("Ctrl+O")
    choose_file(user, ASSETS / "examples" / "customers.csv")
    click_where(user, user.window.stage, lambda target: target.key and "Prepare Columns" in target.key)
    user.press("Raise Clusters k")
    user.press("Clusters")
    click_cell(user, *GO_TO_END)
    click_cell(user, *NAME, 0)
    for name in names:
        type_name(user, name, "Tab")
    user.press("Report…")
    choose_file(user, tmp_path / "report.html")

    assert len(user.data) == 400
    assert sorted(row[2].split(",")[0] for row in tables(user)[0][1:]) == [
        "high age", "high income", "high visits", "low age",
    ]  # fmt: skip
    assert all(name in entry for name, entry in zip(names, legend(user), strict=True))
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    for expected in ("1 Students", "2 &lt;b&gt;Rich&lt;/b&gt; &amp; rare", "31 gaps filled", "More structure"):
        assert expected in page
    assert "<b>Rich" not in page

    user.key("Ctrl+R")
    choose_file(user, tmp_path / "profile.csv")
    rows = csv.DictReader((tmp_path / "profile.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [row["name"] for row in rows] == [*names[:2], "'=Regulars", names[3]]


def test_from_the_digits_to_a_confusion_table_whose_cells_select(launch, tmp_path):
    user, digits = launch(), load_digits(as_frame=True)
    digits.frame.to_csv(tmp_path / "digits.csv", index=False)
    user.key("Ctrl+O")
    choose_file(user, tmp_path / "digits.csv")
    user.key("Ctrl+T")
    user.press("Columns")
    user.choose("Known classes", "target")
    user.key("Ctrl+T")
    user.click(*user.handle("all columns"))
    user.type("Clusters k", "10")
    user.key("End")
    user.press("Clusters")
    user.press("Confusion")

    assert len(user.data.columns) == 64
    labels, counts = user.controller.lab.labels(user.scene), np.zeros((10, 10), dtype=int)
    np.add.at(counts, (labels, digits.target), 1)
    heading, *rows = tables(user)[0]
    assert heading[1:] == list("0123456789")
    assert [list(map(int, row[1:])) for row in rows] == counts.tolist()
    wanted = np.flatnonzero((labels == 0) & (digits.target == counts[0].argmax()))
    click_where(user, view(user).canvas, lambda target: np.array_equal(target.rows, wanted))
    assert user.controller.selection == tuple(wanted)


def test_names_are_undone_saved_and_never_left_on_another_cluster(launch, tmp_path):
    user = described(launch)
    members = user.controller.lab.labels(user.scene) == 0
    user.key("Ctrl+Shift+N")
    type_name(user, "Mine", "Return")
    user.key("Esc", "Ctrl+Z")
    assert "Mine" not in str(legend(user))
    user.key("Ctrl+Shift+Z")
    numbers = set()
    for seed in "12345":
        user.type("Seed", seed)
        ((cluster, name),) = user.controller.run.names.items()
        assert name == "Mine"
        assert np.array_equal(user.controller.lab.labels(user.scene) == cluster, members)
        numbers.add(cluster)
    assert len(numbers) > 1
    user.type("Clusters k", "1")
    assert not user.controller.run.names
    user.key("Ctrl+Z", "Ctrl+S")
    choose_file(user, tmp_path / "work.cxs")
    click_cell(user, *NAME, cluster)
    type_name(user, "Still typing", "Ctrl+S")
    assert [name.text for name in read_session(tmp_path / "work.cxs").document.annotations.names] == ["Still typing"]


def test_escape_gives_up_a_click_elsewhere_keeps_and_the_arrows_return_to_the_timeline(launch):
    user = described(launch)
    click_cell(user, *NAME, 0)
    type_name(user, "No", "Escape")
    click_cell(user, *NAME, 0)
    QTest.keyClicks(QApplication.focusWidget(), "With space")
    click_cell(user, *NAME, 2)
    type_name(user, "Third", "Return")
    assert user.controller.run.names == {0: "With space", 2: "Third"}
    step = user.step
    user.key("Left")
    assert user.step == step - 1


def test_the_view_follows_the_timeline(launch):
    user = launch("example:blobs", "linkage", k=2)
    user.press("Clusters")
    assert "no clusters yet" in words(user)
    user.key("End", "Left", "Left", "Left", "Left")
    assert len(tables(user)[0]) == 1 + 4
    user.press("Checks")
    assert "checked at the end" in words(user)
    click_cell(user, *GO_TO_END)
    assert tables(user)[0][0] == ["Cluster", "Silhouette", "Stability"]
    assert "Cophenetic correlation" in words(user)


def test_a_cell_of_the_profile_opens_its_columns_distribution(launch):
    user = described(launch, "example:customers")
    user.press("Profile")
    click_cell(user, *DISTRIBUTION, "spend")
    (plot,) = plots_in(view(user).describing.figure())
    assert plot.title == "spend by cluster"
    click_cell(user, *DISTRIBUTION, None)
    click_cell(user, *DISTRIBUTION, "region")
    assert "Clusters against region" in words(user)


def test_any_lab_colors_by_a_column_from_the_menu(launch, qtbot):
    user = launch("example:customers", "distances")
    before = user.window.stage.grab().toImage()
    user.menu("View", "Color Points By")
    qtbot.waitUntil(lambda: QApplication.activePopupWidget().title() == "Color Points By")
    user.pick("channel")
    assert legend(user)[:2] == ["store", "online"]
    user.click(*user.handle(*COLOR_BY, None))
    assert user.controller.document.annotations.color_by is None
    assert user.window.stage.grab().toImage() == before


def test_slow_checks_can_be_stopped_and_continued(launch, monkeypatch, qtbot):
    go_on, baseline = threading.Event(), Reruns.baseline

    def slow(reruns, labels):
        while not go_on.wait(0.002):
            checkpoint()
        return baseline(reruns, labels)

    monkeypatch.setattr(Reruns, "baseline", slow)
    user = described(launch)
    QTest.mouseClick(user.widget("Checks"), LEFT)
    qtbot.waitUntil(lambda: "Mean silhouette" in words(user))
    user.controller.cancel_work()
    user.settle()
    assert "stopped" in words(user)
    go_on.set()
    click_cell(user, *CONTINUE)
    assert "More structure" in words(user)


@pytest.mark.parametrize("size", [(910, 450), (1920, 1080)])
@pytest.mark.parametrize("lab", [lab for lab in ALGORITHMS if lab != "em"])
def test_every_topic_can_be_read(launch, lab, size):
    user = launch("example:penguins", lab)
    user.window.resize(*size)
    user.key("End")
    user.press("Clusters")
    for _ in ("beside the plot", "on the stage"):
        for topic in view(user).describing.topics:
            user.press(topic)
            assert not faults_in(user.window), topic
        user.key("Ctrl+K")


def test_tab_reaches_the_clusters_that_are_scrolled_out_of_sight(launch):
    user = described(launch, k=12)
    user.window.resize(910, 450)
    user.key("Ctrl+Shift+N")
    for cluster in range(12):
        assert view(user).editor.placeholderText().startswith(f"Cluster {cluster + 1}: ")
        assert not view(user).editor.visibleRegion().isEmpty()
        type_name(user, f"n{cluster}", "Tab")
    assert user.controller.run.names == {cluster: f"n{cluster}" for cluster in range(12)}
