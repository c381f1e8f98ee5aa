import pytest

from kdgui import KdguiError
from kdgui.tables.pasted import parse_points

NONE = [None, None]


@pytest.mark.parametrize(
    ("text", "labels", "names"),
    [
        ("(2,3), (5,-4)", NONE, NONE),
        ("(2, 3) (5, −4).", NONE, NONE),
        ("(2,3) and (5,-4)", NONE, NONE),
        ("[[2, 3], [5, -4]]", NONE, NONE),
        ("T = {(2,3), (5,-4)}", NONE, NONE),
        ("（2，3），（5，-4）", NONE, NONE),
        ("(2,0; 3,0)\n(5; -4)", NONE, NONE),
        ("2\t3\r\n5,0\t-4\r\n", NONE, NONE),
        ("x y\n2   3\n\n5 -4", NONE, NONE),
        ("A(2,3) B(5,-4)", NONE, ["A", "B"]),
        ("A = (2,3), B = (5,-4)", NONE, ["A", "B"]),
        ("(2,3) red (5,-4) blue", ["red", "blue"], NONE),
        ("(2,3): +, (5,-4): -", ["+", "-"], NONE),
        ("(2,3), red\n(5,-4), blue", ["red", "blue"], NONE),
        ("[(2, 3, 'red'), (5, -4, 'blue')]", ["red", "blue"], NONE),
        ("2,3,01\n5,-4,1", ["01", "1"], NONE),
        ("2\t3\tbig (1)\n5\t-4", ["big (1)", None], NONE),
        ("name\tx\ty\tlabel\nP\t2\t3\tdark red\nQ\t5\t-4\tblue", ["dark red", "blue"], ["P", "Q"]),
    ],
)
def test_every_spelling_gives_the_same_points(text, labels, names):
    pasted = parse_points(text, 2)
    assert (pasted.points.tolist(), pasted.labels, pasted.names) == ([[2, 3], [5, -4]], labels, names)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "no points"),
        ("(2,3), (5)", "Point 2 .* 2 coordinates"),
        ("2\t3\n5\tnan", "'nan' is not a number"),
        ("2\t\tred", "'' is not a number"),
        ("1,234\t5", "decimals or thousands"),
        ("1e200 1", "limit"),
        ("(2,3), (5,4", "bracket is missing"),
    ],
)
def test_bad_text_is_refused_by_cause(text, cause):
    with pytest.raises(KdguiError, match=cause):
        parse_points(text, 2)
