import numpy as np
import pytest

from kdgui.render.outlines import ball_outline, length, spokes
from kdgui.render.plane import Plane
from kdgui.render.ticks import round_to_pixel, ticks
from kdgui.render.viewport import Viewport

VIEW = Viewport(center=(10, 20), pixel=(0.5, 0.25), width=200, height=100)


def test_data_runs_up_and_pixels_run_down():
    assert VIEW.to_pixels([(10, 20), (-40, 32.5)]).tolist() == [[100, 50], [0, 0]]
    assert (VIEW.low.tolist(), VIEW.high.tolist()) == ([-40, 7.5], [60, 32.5])


def test_zooming_keeps_the_pixel_under_the_cursor():
    zoomed = VIEW.zoomed(4, about=(30, 70))
    assert zoomed.to_data((30, 70)) == pytest.approx(VIEW.to_data((30, 70)))
    assert zoomed.pixel == (0.125, 0.0625)


@pytest.mark.parametrize("factor", [1e3, 1e-3])
def test_zooming_stops_while_the_view_still_makes_sense(factor):
    view = VIEW
    for _ in range(200):
        view = view.zoomed(factor)
    assert np.isfinite([view.low, view.high]).all()
    assert (view.to_data((101, 49)) > view.to_data((100, 50))).all()
    labels = [text for _, text in ticks(view.low[0], view.high[0], 20 * view.pixel[0])]
    assert len(set(labels)) == len(labels) > 2


@pytest.mark.parametrize("equal", [True, False])
@pytest.mark.parametrize(
    ("low", "high"), [((0, 0), (1, 5000)), ((3, 3), (3, 3)), ((0, 7), (1e-9, 7)), ((-1e150, 0), (1e150, 1))]
)
def test_fitting_shows_the_whole_box(low, high, equal):
    view = VIEW.fitted(low, high, equal)
    assert (view.low < low).all()
    assert (view.high > high).all()
    assert not equal or view.pixel[0] == view.pixel[1]


def test_ticks_are_round_numbers():
    assert [text for _, text in ticks(-0.12, 0.33, 0.07)] == ["-0.1", "0.0", "0.1", "0.2", "0.3"]
    assert [text for _, text in ticks(0, 5e9, 1.5e9)] == ["0", "2e+09", "4e+09"]


def test_a_click_keeps_only_the_digits_that_it_can_mean():
    assert round_to_pixel(np.array([3.14159, 2718.28]), (0.02, 30)).tolist() == [3.14, 2720]


@pytest.mark.parametrize("p", [1, 1.5, 2, 3, 200, np.inf])
def test_the_ball_is_true_to_the_metric_and_the_stretch(p):
    plane, center, weights = Plane.containing((1, 2, 3), (2, 0)), np.array([1.0, 2, 3]), np.array([2, 9, 0.5])
    outline = plane.lift(VIEW.to_data(ball_outline(center, 4.0, p, weights, plane, VIEW)))
    assert [length((point - center) * weights, p) for point in outline] == pytest.approx([4] * len(outline))
    assert np.ptp(outline, axis=0) == pytest.approx([4, 0, 16])


def test_spokes_are_clipped_to_the_view():
    tips = np.array([(1e12, 50), (100, 60), (-5e6, 900)])
    assert spokes(np.array([100.0, 50]), tips[:2], VIEW).round().tolist() == [[100, 50, 201, 50], [100, 50, 100, 60]]
    assert len(spokes(np.array([-50.0, 50]), tips[2:], VIEW)) == 0
