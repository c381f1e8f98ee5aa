"""Pictures of the view."""

from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QGuiApplication, QImage

from kdgui import Dataset, KdguiError
from kdgui.gui.export import render_to_file

DATA = Dataset([(0, 0), (1, 1), (2, 0)], ["<b>&x", "山鸢尾", "山鸢尾"], leaf_size=1)


def colors_in(image):
    return {image.pixelColor(x, y).name() for x in range(0, image.width(), 4) for y in range(0, image.height(), 4)}


def test_an_svg_has_shapes_and_its_legend_as_text(user, script, tmp_path):
    user.show(DATA.snapshot())
    script.will_answer(tmp_path / "view.svg")
    user.keys("Ctrl+E")
    user.settle()
    drawing = ElementTree.parse(tmp_path / "view.svg").getroot()
    assert {"<b>&x", "山鸢尾", "k = 3"} <= {text.text for text in drawing.findall(".//{*}text")}
    assert len(drawing.findall(".//{*}image")) == 1  # The regions.
    assert len(drawing.findall(f".//{{*}}g[@fill='{DATA.label_classes[1].color}']/{{*}}path")) == 3


def test_the_clipboard_gets_the_same_picture_as_a_png(user, script, tmp_path):
    user.show(DATA.snapshot())
    script.will_answer(tmp_path / "view.png")
    for keys in ("Ctrl+E", "Ctrl+Shift+C"):
        user.keys(keys)
        user.settle()
    saved = QImage(tmp_path / "view.png")
    assert saved.convertToFormat(QImage.Format.Format_RGB32) == QGuiApplication.clipboard().image().convertToFormat(
        QImage.Format.Format_RGB32
    )
    assert saved.width() > 2 * user.canvas.width()
    QGuiApplication.clipboard().clear()


def test_an_export_that_cannot_be_written_says_so(user, script, tmp_path):
    script.will_answer(tmp_path / "missing" / "view.png")
    user.keys("Ctrl+E")
    user.settle()
    assert "Cannot write" in script.read()


def test_rendering_needs_no_window(qapp, tmp_path):
    render_to_file(DATA, tmp_path / "map.png", size=(500, 300), layers=["points"], dark=True)
    image = QImage(tmp_path / "map.png")
    assert image.size().toTuple() == (500, 300)
    assert {entry.color for entry in DATA.label_classes} <= colors_in(image.copy(0, 0, 320, 300))


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("map.gif", {}, ".png or .svg"),
        ("map.png", {"axes": (1, 1)}, "different features"),
        ("map.png", {"layers": ["roads"]}, "roads"),
        ("map.png", {"size": (10**6, 10**6)}, "size"),
    ],
)
def test_bad_requests_are_refused_by_name(qapp, tmp_path, name, options, cause):
    with pytest.raises(KdguiError, match=cause):
        render_to_file(DATA, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())
