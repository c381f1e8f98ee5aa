"""A recorded search, told a sentence a step."""

import math
from bisect import bisect_right
from itertools import accumulate

import numpy as np

from kdgui.dataset.dataset import Dataset
from kdgui.errors import BadArgumentError
from kdgui.explain.walkthrough import Moment, Standing, Walkthrough, comparison
from kdgui.explain.words import (
    MOST_LISTED,
    is_left,
    listed,
    name_of,
    ordinal,
    place_of,
    short_text,
    title_of,
    told_apart,
)
from kdgui.index.layout import Floats
from kdgui.index.node import Node
from kdgui.index.trace import Step
from kdgui.render.ticks import count_text, point_text

MOST_K = 500
MOST_MEASURED = 50_000
MOST_VISITS_LISTED = 14
SURROUNDINGS = 2.5  # In radii.


class SearchWalkthrough(Walkthrough):
    def __init__(self, data: Dataset, probe: Floats) -> None:
        self.data, self.probe, self.k = data, probe, min(data.settings.k, len(data))
        if self.k > MOST_K:
            raise BadArgumentError(
                f"A search for {self.k:,} neighbours is too long to step through. Lower k to {MOST_K}."
            )
        self.trace = data.trace(probe, k=self.k)
        if self.trace.measured > MOST_MEASURED:
            raise BadArgumentError(
                f"This search measures {self.trace.measured:,} of {len(data):,} points, too many to step through."
            )
        self._steps = dict(enumerate(self.trace.steps, start=1))
        self.last = len(self._steps) + 1
        self.axis_weights = data.axis_weights()
        self._entered = {step.node.index: number for number, step in self._of_kinds("enter")}
        self._skipped = {step.node.index: number for number, step in self._of_kinds("prune", "identical")}
        self._entries, self._skips = list(self._entered.values()), list(self._skipped.values())
        measures = self._of_kinds("measure")
        self._measured = list(accumulate((step.kind == "measure" for step in self._steps.values()), initial=0))
        ids = [step.id for _, step in measures if step.id is not None]
        self.measured_points = data.points_of(ids)
        self.points = dict(zip(ids, self.measured_points, strict=True))
        self._winner = str(data.classify(probe, k=self.k).labels)

    def measured_by(self, step: int) -> int:
        return self._measured[min(step, self.last - 1)]

    def heading(self, step: int) -> str:
        if step not in self._steps:
            return "Answer" if step else "Start"
        event, data = self._steps[step], self.data
        if event.id is not None:
            return f"Measure {name_of(data, event.id)}: {short_text(event.distance or 0)}" + ", keep" * event.accepted
        if event.kind in ("enter", "backtrack"):
            return f"{'Enter' if event.kind == 'enter' else 'Back to'} {title_of(data, event.node)}"
        return f"{'Check' if event.kind == 'cross' else 'Skip'} {place_of(data, event.node)}"

    def sentence(self, step: int) -> str:
        if step not in self._steps:
            return self._answer() if step else self._task()
        event, data = self._steps[step], self.data
        if event.kind == "enter":
            return self._enter(event, self._steps[step + 1])
        if event.kind == "measure":
            return self._measure(event, self._steps[step - 1])
        if event.kind == "backtrack":
            if self._steps[step - 1].node == event.node:
                return f"There is nothing on that side, so turn to {title_of(data, event.node)} itself."
            return f"Go back up to {title_of(data, event.node)}: its near side is done."
        place, (distance, radius) = place_of(data, event.node), told_apart(event.distance or 0, event.radius)
        if event.kind == "identical":
            return (
                f"Skip {place}: its {event.node.count:,} points are all {distance} away, and earlier points win ties."
            )
        if event.kind == "prune":
            return f"Skip {place}: its cell is {distance} away, and {self._worst} is {radius}."
        if math.isinf(event.radius):
            return f"Check {place}: only {len(event.best):,} of {self.k:,} neighbours are found so far."
        return f"Check {place}: its cell is {distance} away, within {self._worst} of {radius}."

    def moment(self, step: int) -> Moment:
        if step == 0:
            return Moment()
        event = self._steps[min(step, self.last - 1)]
        skipped = [self._steps[number].node for number in self._skips[: bisect_right(self._skips, step)]]
        if step == self.last:
            return Moment(None, None, event.best, event.radius, skipped)
        return Moment(event.node, event.id, event.best, event.radius, skipped)

    def standing(self, node: Node, step: int) -> Standing:
        if self._skipped.get(node.index, math.inf) <= step:
            return Standing.SKIPPED
        return Standing.REACHED if self._entered.get(node.index, math.inf) <= step else Standing.WAITING

    def extent(self, step: int) -> Floats:
        """Around the final ball."""
        reach = SURROUNDINGS * self.trace.distances[-1] / self.axis_weights
        return np.array([self.probe - reach, self.probe + reach]) if reach.all() else super().extent(step)

    def tally(self, step: int) -> str:
        entries = self._entries[: bisect_right(self._entries, step)]
        if self.data.tree.options.leaf_size > 1:
            visits = f"{count_text(len(entries), 'node')}, {count_text(self.measured_by(step), 'point')} measured"
        else:
            names = [title_of(self.data, self._steps[number].node) for number in entries[-MOST_VISITS_LISTED:]]
            visits = ", ".join(["…"] * (len(entries) > len(names)) + names)
        return f"Visited: {visits or '–'}\nBest: {self._best(self.moment(step)) or '–'}"

    def order(self) -> list[int]:
        return self.trace.visited

    def _of_kinds(self, *kinds: str) -> list[tuple[int, Step]]:
        return [(number, step) for number, step in self._steps.items() if step.kind in kinds]

    @property
    def _worst(self) -> str:
        return "the best" if self.k == 1 else f"the {ordinal(self.k)} best"

    def _best(self, moment: Moment, most: int = MOST_LISTED) -> str:
        texts = (f"{name_of(self.data, point)} at {short_text(distance)}" for distance, point in moment.best)
        return listed(texts, len(moment.best), most)

    def _task(self) -> str:
        settings = self.data.settings
        wanted = "the point" if self.k == 1 else f"the {self.k:,} points"
        metric = settings.metric.title() + (f" (p = {settings.p:g})" if settings.metric == "minkowski" else "")
        scale = "" if settings.scale == "none" else f" on the {settings.scale} scale"
        return f"Find {wanted} nearest to {point_text(self.probe)}, by {metric} distance{scale}."

    def _answer(self) -> str:
        return (
            f"Nearest: {self._best(self.moment(self.last), most=2)}, so the class is “{self._winner}”. "
            f"Measured {self.trace.measured:,} of {count_text(len(self.data), 'point')}."
        )

    def _enter(self, event: Step, following: Step) -> str:
        node, title = event.node, title_of(self.data, event.node)
        if node.is_leaf:
            return f"Enter {title}: it has no children." if node.count == 1 else f"Enter {title}, and measure each."
        assert node.axis is not None
        assert node.split is not None
        below = self.probe[node.axis] < node.split
        reason = f"the probe has {comparison(self.data, self.probe, node)}"
        if not below and following.node != node and is_left(following.node):
            return f"Enter {title}: {reason}, but equal points lie on the left, so go there first."
        return f"Enter {title}: {reason}, so go {'left' if below else 'right'} first."

    def _measure(self, event: Step, before: Step) -> str:
        assert event.id is not None
        distance, radius = told_apart(event.distance or 0, before.radius)
        start = f"Measure {name_of(self.data, event.id)} {point_text(self.points[event.id], most=3)}: {distance} away"
        if math.isinf(before.radius):
            return f"{start}, " + ("the best so far." if self.k == 1 else f"kept as {len(event.best):,} of {self.k:,}.")
        rival = name_of(self.data, before.best[-1][1])
        if event.distance == before.radius:
            fate = "goes" if event.accepted else "stays"
            return f"{start}, as far as {rival}; the earlier point wins, so {rival} {fate}."
        if event.accepted:
            return f"{start}, so it replaces {rival} at {radius}."
        return f"{start}, farther than {self._worst} of {radius}."
