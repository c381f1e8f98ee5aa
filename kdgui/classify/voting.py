"""Counting the neighbours' votes. Classification, regions and evaluation all count them here."""

from typing import NamedTuple

import numpy as np

from kdgui.index.jit import allocating, inlined
from kdgui.index.lanes import signed, unsigned
from kdgui.index.layout import TAG_MASK, Floats, Ints


class Rules(NamedTuple):
    class_of_tag: Ints
    classes: int
    by_distance: bool
    ties_by_label: bool


class Ballot(NamedTuple):
    totals: Floats  # By class. All zero between votes.
    priorities: Ints  # By class. The lowest wins a tie.
    leaders: Ints  # The winner among the first 1, 2, … neighbours.


@allocating
def new_ballot(rules: Rules, k: int) -> Ballot:
    return Ballot(np.zeros(rules.classes), np.zeros(rules.classes, np.int64), np.empty(k, np.int64))


@inlined
def class_of(rules: Rules, key: int) -> int:
    return unsigned(rules.class_of_tag[unsigned(key & TAG_MASK)])


@inlined
def count_votes(rules: Rules, ballot: Ballot, keys: Ints, distances: Floats) -> float:
    """Fill the ballot from neighbours in order, and return the weight of all votes. `clear` it afterwards."""
    leader, total = class_of(rules, keys[0]), 0.0
    for rank in range(len(ballot.leaders)):
        voted = class_of(rules, keys[unsigned(rank)])
        weight = _weight(distances[0], distances[unsigned(rank)]) if rules.by_distance else 1.0
        earlier = ballot.totals[voted]
        priority = signed(voted) if rules.ties_by_label else rank if earlier == 0 else ballot.priorities[voted]
        ballot.priorities[voted], ballot.totals[voted] = priority, earlier + weight
        total += weight
        # Only the class that just gained a vote can take the lead.
        ahead = earlier + weight > ballot.totals[leader]
        wins_tie = (earlier + weight == ballot.totals[leader]) & (priority < ballot.priorities[leader])
        leader = voted if ahead | wins_tie else leader
        ballot.leaders[unsigned(rank)] = leader
    return total


@inlined
def _weight(nearest: float, distance: float) -> float:
    if distance == nearest and (nearest == 0 or nearest == np.inf):
        return 1.0
    if nearest == 0:
        return 0.0
    # A power of two keeps 1/d finite for the tiniest distances, and changes no share.
    return (1.0 if nearest > 1e-290 else 2.0**-200) / distance


@inlined
def clear(rules: Rules, ballot: Ballot, keys: Ints) -> None:
    for rank in range(len(ballot.leaders)):
        ballot.totals[class_of(rules, keys[unsigned(rank)])] = 0.0
