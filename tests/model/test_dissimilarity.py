import pytest

from explorer.core.errors import InputError
from explorer.io.tables.reader import read_table
from explorer.model.dissimilarity import Dissimilarity, looks_like_matrix

DISTANCES = [[0, 2, 6], [2, 0, 5], [6, 5, 0]]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (",a,b,c\na,0,2,6\nb,2,0,5\nc,6,5,0", "abc"),
        ("city,a,b,c\na,0,2,6\nb,2,0,5\nc,6,5,0", "abc"),
        ("a b c\na 0 2 6\nb 2 0 5\nc 6 5 0", "abc"),
        ("a,b,c\n0,2,6\n2,0,5\n6,5,0", "abc"),
        ("a,0,2,6\nb,2,0,5\nc,6,5,0", "abc"),
        ("0 2 6\n2 0 5\n6 5 0", "123"),
        (",7,8,9\n7,0,2,6\n8,2,0,5\n9,6,5,0", "789"),
        ("site,7,8,9\n7,0,2,6\n8,2,0,5\n9,6,5,0", "789"),
        (",c,a,b\na,6,0,2\nb,5,2,0\nc,0,6,5", "abc"),
        (",a,b,c\na,0,,\nb,2,0,\nc,6,5,0", "abc"),
        (",a,b,c\na,0\nb,2,0\nc,6,5,0", "abc"),
        (",a,b,c\na,,2,6\nb,,,5\nc,,,", "abc"),
        (",a,b,c\na,-,2,6\nb,2,-,5\nc,6,5,-", "abc"),
    ],
)
def test_matrices_as_people_write_them(text, names):
    table = read_table(text)
    matrix = Dissimilarity.of_table(table)
    assert (matrix.checked().tolist(), matrix.names) == (DISTANCES, tuple(names))
    assert looks_like_matrix(table)


@pytest.mark.parametrize("text", ["x,y,z\n0,1,1\n0,0,1\n1,1,0", "x,y,z\n1,2,3\n2,1,4\n3,4,1", "x,y\n0,1\n1,0\n2,2"])
def test_points_are_not_taken_for_a_matrix(text):
    assert not looks_like_matrix(read_table(text))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("x,y\n0,1\n1,0\n2,2", "3 rows and 2 columns"),
        (",a,b,c\na,0,,6\nb,2,0,5\nc,6,5,0", "from a to b .* is missing"),
        (",a,b\na,0,1\nb,2,0", "not symmetric"),
        (",a,b\na,0,-1\nb,-1,0", "negative"),
        (",a,b\na,0,1\nb,1,3", "must be zero"),
    ],
)
def test_faults_are_named(text, said):
    with pytest.raises(InputError, match=said):
        Dissimilarity.of_table(read_table(text)).checked()
