import io
import json
import zipfile

import numpy as np
import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from explorer.core.errors import InputError
from explorer.io import sessions, size_checks
from explorer.io.codec import dataset_from_plain
from explorer.io.sessions import Session, read_session, write_session
from explorer.io.tables import limits
from explorer.model.dataset import Dataset
from explorer.model.document import Document
from explorer.model.table import Column, Table
from explorer.teaching.catalog import find_script
from explorer.teaching.staging import stage

LESSON = 'title = "Mine"\n[[steps]]\nexample = "stuck"\n'
LARGE_TABLE = f"[data.a]\ntable = [{{ name = 'x', values = {[0] * 110_000} }}]"
awkward_texts = st.lists(st.text("\\\"',[{#.=\n a", max_size=12), min_size=1, max_size=8)


def session_file(folder, values, array=None):
    index = '{"kind": "Cluster Explorer session", "format": 1, "lab": "kmeans", "data": {"columns": ["x"], "table": '
    with zipfile.ZipFile(folder / "a.cxs", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("session.json", index + '[{"name": "x", "values": ' + values + "}]}}")
        if array is not None:
            with archive.open("a.npy", "w") as member:
                np.save(member, array)
    return folder / "a.cxs"


@pytest.mark.parametrize(("item", "count"), [("[]", 600_000), ("{}", 600_000), ('"ab"', 5_000_000), ("0", 5_000_000)])
def test_a_small_session_of_very_many_values_is_not_parsed(tmp_path, item, count):
    with pytest.raises(InputError, match="unpacks to far more"):
        read_session(session_file(tmp_path, f"[{f'{item},' * count}0]"))


def test_a_small_session_of_very_long_text_is_not_parsed(tmp_path, monkeypatch):
    monkeypatch.setattr(size_checks, "JSON_BYTES", 1_000)
    with pytest.raises(InputError, match="unpacks to far more"):
        read_session(session_file(tmp_path, " " * 100_000 + "[0]"))


def test_narrow_arrays_count_as_the_floats_that_they_become(tmp_path, monkeypatch):
    monkeypatch.setattr(sessions, "MOST_BYTES", 50_000)
    with pytest.raises(InputError, match="too large"):
        read_session(session_file(tmp_path, '{"npy": "a.npy"}', np.zeros(10_000, dtype=bool)))


def test_text_among_spellings_is_refused_before_it_becomes_an_array():
    with pytest.raises(InputError, match="must be numbers"):
        dataset_from_plain(
            {"table": [{"name": "x", "values": [0, 0], "spellings": {"values": [0, "aa"], "levels": []}}]}
        )


def test_a_session_with_too_many_rows_names_the_limit(tmp_path, refusal):
    path = session_file(tmp_path, '{"npy": "a.npy"}', np.zeros(2_000_001))
    assert "limit of 2,000,000" in refusal("run", "kmeans", path)


def test_a_session_with_too_many_rows_is_not_written(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 3)
    with pytest.raises(InputError, match=r"Cannot save a\.cxs.*more rows"):
        write_session(tmp_path / "a.cxs", Session(Document(Dataset.of(Table.of_points(np.zeros((4, 2)))))))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("writer_knows_the_limits", [True, False])
def test_real_names_and_selections_open_with_no_fixed_allowance(tmp_path, monkeypatch, writer_knows_the_limits):
    for module in (size_checks, sessions) if writer_knows_the_limits else (size_checks,):
        monkeypatch.setattr(module, "JSON_BYTES", 0)
        monkeypatch.setattr(module, "JSON_VALUES", 0)
    names = Column.of_words("name", [f'[{row}], "{{{{a}}}}", [[b, c]] \\' for row in range(20_000)])
    dataset = Dataset.of(Table((names, Column("x", "number", np.zeros(20_000)))))
    write_session(tmp_path / "a.cxs", Session(Document(dataset), {}, tuple(range(20_000))))
    back = read_session(tmp_path / "a.cxs")
    assert (back.document.dataset.table["name"].levels, len(back.selection)) == (names.levels, 20_000)


@given(awkward_texts, st.integers(1, 7))
def test_json_values_are_counted_outside_strings_wherever_a_chunk_ends(texts, chunk):
    content, values = json.dumps(texts).encode(), size_checks.json_values(json.dumps([0] * len(texts)).encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(size_checks, "_CHUNK_BYTES", chunk)
        for allowed in (values - 1, values):
            patch.setattr(size_checks, "JSON_VALUES", allowed)
            assert size_checks.json_is_too_dense(io.BytesIO(content), 0, 0) == (allowed < values)


@given(awkward_texts, st.booleans())
def test_a_long_key_is_told_from_any_text_before_it(texts, multiline):
    dotted = ".".join("a" * 20)
    lesson = tomli_w.dumps({"texts": [*texts, dotted]}, multiline_strings=multiline) + f"# it's {dotted}\n"
    size_checks.check_toml(lesson)
    with pytest.raises(InputError, match="dotted parts"):
        size_checks.check_toml(f"{lesson}{dotted} = 1")


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        pytest.param(lambda: "a." * 50_000 + "a = 1", "dotted parts", id="key"),
        pytest.param(lambda: "[" + '"a" . ' * 50_000 + "'a']", "dotted parts", id="quoted header"),
        pytest.param(lambda: "a = {" + "1." * 50_000 + "1 = 1}", "dotted parts", id="inline key"),
        pytest.param(lambda: "".join(f"{i}.a.a.a.a.a.a.a.a.a = 1\n" for i in range(40_000)), "300,000", id="tables"),
        pytest.param(lambda: "select = [" + "0," * 2_000_001 + "]", "2,000,000 values", id="values"),
        pytest.param(lambda: "seed = " + "9" * 5_000, "1,000 characters", id="digits"),
        pytest.param(lambda: "select = " + "[" * 5_000, "not valid TOML", id="depth"),
        pytest.param(lambda: "[[steps]]\ndata = 'a'\nstandardize = true\n" * 199 + LARGE_TABLE, "in all", id="copies"),
        pytest.param(lambda: 'text = "' + "{labels}" * 5_000 + '"', "200 facts", id="facts"),
        pytest.param(
            lambda: 'data = "a"\n[data.a]\ntable = [{name = "x", values = [[0, "aa"]]}]', "be numbers", id="text"
        ),
    ],
)
def test_a_small_lesson_that_would_blow_up_is_refused(tmp_path, more, cause):
    (tmp_path / "a.toml").write_text(LESSON + more())
    with pytest.raises(InputError, match=cause):
        stage(find_script(str(tmp_path / "a.toml")))
