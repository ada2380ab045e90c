"""Distance matrices as PHYLIP, R and NumPy write them."""

import io

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from explorer.io.tables.reader import read_table
from explorer.model.dissimilarity import Dissimilarity, looks_like_matrix

NAMES = {
    "words": ["fern", "moss", "reed", "sedge", "vetch", "yew", "ash"],
    "spaces": ["Mazda RX4", "Merc 230", "Fiat 128", "Valiant", "New York", "Site 2", "La Paz"],
    "numbers": list("1234567"),
}
SHAPES = {
    "square": lambda row, column: True,
    "lower": lambda row, column: column <= row,
    "below": lambda row, column: column < row,
    "upper": lambda row, column: column >= row,
    "above": lambda row, column: column > row,
    "no diagonal": lambda row, column: column != row,
}


def distances(count):
    points = np.random.default_rng(count).uniform(0, 30, (count, 2))
    return cdist(points, points).round(4)


def cells(count, shape):
    """For each row, the text of each distance, or None outside the shape."""
    rows = enumerate(distances(count))
    return [[f"{d:.4f}" if SHAPES[shape](row, place) else None for place, d in enumerate(ds)] for row, ds in rows]


def check(text, count, names=None):
    table = read_table(text)
    matrix = Dissimilarity.of_table(table)
    np.testing.assert_allclose(matrix.checked(), distances(count), rtol=1e-6, err_msg=text)
    assert looks_like_matrix(table), text
    assert names is None or list(matrix.names) == names[:count], text


@pytest.mark.parametrize("naming", NAMES)
@pytest.mark.parametrize("shape", ["square", "lower", "below", "above"])
@pytest.mark.parametrize(("count", "per_line"), [(3, 9), (7, 9), (7, 3)])
def test_phylip(naming, shape, count, per_line):
    lines = [f"{count:5}"]
    for name, row in zip(NAMES[naming], cells(count, shape), strict=False):
        given = list(filter(None, row))
        parts = ["  ".join(given[start : start + per_line]) for start in range(0, len(given), per_line)]
        lines.append(f"{name:10}" + "\n  ".join(parts))
    check("\n".join(lines), count, NAMES[naming])


def test_a_phylip_name_may_fill_its_ten_places():
    rows = zip(["Salmo gair", "Archaeopt.", "H. sapiens"], cells(3, "square"), strict=True)
    check("3\n" + "\n".join(name + " ".join(row) for name, row in rows), 3, ["Salmo gair", "Archaeopt.", "H. sapiens"])


def printed_by_r(row_names, column_names, rows, per_block):
    lines, margin = [], max(map(len, row_names))
    for start in range(0, len(column_names), per_block):
        block = range(start, min(start + per_block, len(column_names)))
        widths = {place: max(7, len(column_names[place])) + 1 for place in block}
        lines.append(" " * margin + "".join(column_names[place].rjust(widths[place]) for place in block))
        for name, row in zip(row_names, rows, strict=True):
            lines.append(name.ljust(margin) + "".join((row[place] or "").rjust(widths[place]) for place in block))
    return "\n".join(lines)


@pytest.mark.parametrize("naming", NAMES)
@pytest.mark.parametrize("shape", ["square", "lower", "below", "no diagonal"])
@pytest.mark.parametrize(("count", "per_block"), [(3, 9), (4, 9), (7, 9), (7, 4)])
def test_printed_by_r(naming, shape, count, per_block):
    names, rows = NAMES[naming][:count], cells(count, shape)
    if shape == "below":
        text = printed_by_r(names[1:], names[:-1], rows[1:], per_block)
    else:
        text = printed_by_r(names, names, rows, per_block)
    check(f"> dist(x)\n{text}", count, names)


def test_a_matrix_without_names_printed_by_r():
    rows, columns = [f"[{n},]".rjust(5) for n in range(1, 12)], [f"[,{n}]" for n in range(1, 12)]
    check(printed_by_r(rows, columns, cells(11, "square"), 6), 11)


@pytest.mark.parametrize("naming", NAMES)
@pytest.mark.parametrize("separator", [" ", "\t", ","])
@pytest.mark.parametrize("shape", ["square", "below"])
def test_written_by_r(naming, separator, shape):
    names = [f'"{name}"' for name in NAMES[naming]]
    rows = [[name, *(cell or "NA" for cell in row)] for name, row in zip(names, cells(7, shape), strict=True)]
    check("\n".join(map(separator.join, [names, *rows])), 7, NAMES[naming])


@pytest.mark.parametrize("corner", [[], [""]])
def test_a_large_matrix_of_numbered_points(corner):
    names = [str(number) for number in range(1, 251)]
    rows = [[name, *row] for name, row in zip(names, cells(250, "square"), strict=True)]
    check("\n".join(map(",".join, [corner + names, *rows])), 250, names)


@pytest.mark.parametrize("separator", [" ", "\t", ",", ";"])
@pytest.mark.parametrize("shape", ["lower", "below", "upper", "above"])
@pytest.mark.parametrize("named", ["not", "rows", "both"])
@pytest.mark.parametrize("padded", [False, True])
def test_triangles(separator, shape, named, padded):
    names, rows = NAMES["words"], cells(7, shape)
    rows = [[cell or "" for cell in row] if padded else list(filter(None, row)) for row in rows]
    if named != "not":
        rows = [[name, *row] for name, row in zip(names, rows, strict=True)]
    text = "\n".join(map(separator.join, [["", *names], *rows] if named == "both" else rows))
    check(text.replace(".", ",") if separator == ";" else text, 7, None if named == "not" else names)


@pytest.mark.parametrize(
    "text", [",a,b\nb,2,\nc,6,5", ",b,c\na,2,6\nb,,5", "a,b,c\n2\n6,5", "##   a b\n## b 2\n## c 6 5"]
)
def test_a_triangle_whose_header_and_rows_each_lack_a_point(text):
    matrix = Dissimilarity.of_table(read_table(text))
    assert (matrix.names, matrix.values.tolist()) == (("a", "b", "c"), [[0, 2, 6], [2, 0, 5], [6, 5, 0]])


@pytest.mark.parametrize("above", ["", "sep=;\n", "Road distances\nin km;\n;;\n"])
def test_a_triangle_from_a_spreadsheet_with_decimal_commas(above):
    matrix = Dissimilarity.of_table(read_table(above + "a;0\nb;1,234;0\nc;2,5;3,125;0\n"))
    assert (matrix.names, matrix.values[1].tolist()) == (("a", "b", "c"), [1.234, 0, 3.125])


def test_a_first_distance_that_is_whole_is_no_count_of_points():
    assert Dissimilarity.of_table(read_table("2\n6 5\n10 9 4")).values[3].tolist() == [10, 9, 4, 0]


@pytest.mark.parametrize("half", [np.tril, np.triu, np.asarray])
@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_saved_by_numpy_with_rounding(half, kind):
    values = distances(7).astype(kind)
    values[1, 0] = np.nextafter(values[1, 0], kind(99))
    values[np.diag_indices(7)] = np.finfo(kind).eps * np.array([1, -1, 0, 2, -2, 0, 1])
    np.savetxt(text := io.StringIO(), half(values))
    check(text.getvalue(), 7)
    exact = Dissimilarity.of_table(read_table(text.getvalue())).values
    assert (exact == exact.T).all() and not exact.diagonal().any()


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("name,x,y,z\na,1,2,3\nb,4,5,\nc,6,,", (3, 4)),
        ("a,1,2,3\nb,4,5,\nc,6,,", (3, 4)),
        ("  x y\na 1 2\nb 3 4", (2, 3)),
        ("3\n1 2\n3 4\n5 6", (3, 2)),
        ("3\na 1 2\nb 3 4\nc 5 6", (3, 3)),
    ],
)
def test_points_with_gaps_or_a_count_stay_points(text, shape):
    table = read_table(text)
    assert (len(table), len(table.columns)) == shape and not looks_like_matrix(table)
