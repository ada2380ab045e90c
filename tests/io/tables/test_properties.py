"""Random tables in random forms, the fast way against the slow, and damaged files."""

import csv
import io
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from explorer.core.errors import InputError
from explorer.io.tables.ambiguity import AmbiguousTable
from explorer.io.tables.quick import QuickBlocks
from explorer.io.tables.reader import read_table
from explorer.model.dataset import Dataset
from tests.io.tables.test_formats import SHEETS
from tests.io.tables.test_sources import SOURCES
from tests.io.tables.test_text import FORMS
from tests.io.tables.workbooks import write_ods, write_xlsx

WORDS = ["north", "Zoë", "a, b", 'say "hi"', "New York", "x;y", "Route 66", "two\nlines"]


def random_file(rng, rows):
    """The bytes of a table in some ordinary form, and its numbers."""

    def pick(*options):
        return options[rng.integers(len(options))]

    width, separator, digits = rng.integers(2, 6), pick(",", ";", "\t", " "), pick(0, 1, 2, 4, 6)
    comma, grouped, header = pick(True, False), digits and pick(True, False, False), pick(True, True, False)
    values = (rng.normal(size=(rows, width)) * pick(3, 100, 1e6)).round(digits)
    values[2:][rng.random((rows - 2, width)) < pick(0, 0.1)] = np.nan
    gap = pick("NA", "?", "NaN", "N/A", *[""] * (separator != " "))
    marks = str.maketrans(".,", ",." if comma else ".,")
    style = f"{',' if grouped else ''}.{digits}f"
    table = [[gap if np.isnan(v) else format(v, style).translate(marks) for v in row] for row in values]
    names = [f"c{place}" for place in range(width)]
    if pick(True, False):
        place = rng.integers(width + 1)
        names.insert(place, "label")
        for row in table:
            row.insert(place, pick(*WORDS))
    elif gap == "":
        kept = ~np.isnan(values).all(axis=1)
        table, values = [row for row, keep in zip(table, kept, strict=True) if keep], values[kept]
    if header and separator != " " and pick(True, False):
        names, table = ["", *names], [[str(index), *row] for index, row in enumerate(table)]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL), lineterminator="\n")
    text.write(pick("", "", "# made today\n", "\n", "Survey\n\n"))
    writer.writerows([names] * header + table[:2])
    text.write(pick("", "", "\n", "# checked\n"))
    writer.writerows(table[2:])
    return text.getvalue().replace("\n", pick("\n", "\r\n")).encode(pick("utf-8", "utf-16", "cp1252")), values


def numbers_of(table):
    return np.column_stack([table[name].values for name in table.names("number")])


def test_random_tables_read_back(read):
    for seed in range(250):
        rng = np.random.default_rng(seed)
        content, values = random_file(rng, rng.integers(3, 25))
        np.testing.assert_equal(numbers_of(read(content)), values, f"seed {seed}: {content!r}")


@pytest.mark.parametrize("seed", range(12))
def test_long_tables_read_back(read, monkeypatch, seed):
    monkeypatch.setattr("explorer.io.tables.text._HEAD_LINES", 50)
    monkeypatch.setattr("explorer.io.tables.text._BLOCK_CHARACTERS", 2000)
    content, values = random_file(np.random.default_rng(seed), 1500)
    np.testing.assert_equal(numbers_of(read(content)), values)


@pytest.mark.parametrize("header", ["n,x,y", "x,y,n"])
@pytest.mark.parametrize(
    "odd",
    [
        "",
        ",,",
        "# a,1,2",
        "#7,1,2",
        "n,x,y",
        "x,y,n",
        "---,---,---",
        "1,NA,",
        '"1\n",1,2',
        '1,2, "3"',
        "1,oops,2",
        "1,2",
    ],
)
def test_the_fast_way_agrees_with_the_slow(read, monkeypatch, header, odd):
    monkeypatch.setattr("explorer.io.tables.text._HEAD_LINES", 50)
    rows = ["a,1.5,2" if header[0] == "n" else "1.5,2,a"] * 700
    text = "\n".join([header, *rows, odd, *rows])

    def outcome():
        try:
            table = read(text)
        except AmbiguousTable as error:
            return str(error)
        return [(c.name, c.kind, c.levels, c.values) for c in table.columns], table.origin.notes

    fast = outcome()
    monkeypatch.setattr(QuickBlocks, "add", lambda *_: False)
    np.testing.assert_equal(fast, outcome())


def test_clean_blocks_do_go_the_fast_way(read, monkeypatch):
    added, add = [], QuickBlocks.add
    monkeypatch.setattr(QuickBlocks, "add", lambda *arguments: added.append(add(*arguments)) or added[-1])
    assert len(read("x,y,k\n" + "1.5,NA,a\n2,3,b\n" * 20_000 + "Total,1,\n")) == 40_000
    assert len(added) > 1 and all(added)


def mutated(rng, content):
    content = bytearray(content)
    for _ in range(rng.integers(1, 4)):
        at = rng.integers(len(content) + 1)
        inserted = [b"", b'"', b"\n", b",", b"#", b" ", b"\t", b"0", rng.bytes(1), content[:at]][rng.integers(10)]
        content[at : at + rng.choice([0, 1, len(inserted), 5, 10_000])] = inserted
    return bytes(content)


def sample_files(folder):
    np.save(folder / "a.npy", np.arange(6.0).reshape(3, 2))
    files = [write_xlsx(folder / "a.xlsx", SHEETS), write_ods(folder / "a.ods", SHEETS), folder / "a.npy"]
    return [path.read_bytes() for path in (*files, Path(__file__).with_name("survey.xls"))] * 4


def test_a_damaged_file_opens_or_is_refused_in_one_line(tmp_path):
    rng, path, opened = np.random.default_rng(0), tmp_path / "damaged", 0
    triangles = ["3\na\nb 2\nc 6 5", "  a b\nb 2\nc 6 5", "a,0\nb,2,0\nc,6,5,0"]
    texts = [*FORMS.values(), *(text for text, _ in SOURCES.values()), *triangles]
    for content in [*sample_files(tmp_path), *(text.encode() for text in texts)] * 8:
        path.write_bytes(mutated(rng, content))
        try:
            dataset = Dataset.of(read_table(path))
        except InputError as error:
            assert "damaged" in str(error) and "\n" not in str(error)
            for choice in getattr(error, "choices", {}).values():
                with suppress(InputError):
                    choice()
        else:
            opened += 1
            assert np.isfinite(dataset.points).all()
            assert {len(column.values) for column in dataset.table.columns} == {len(dataset.table)}
    assert opened > 100
