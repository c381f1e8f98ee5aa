"""The edits that the menus offer on the selection and the probe."""

from kdgui.gui.session import NO_IDS, Session
from kdgui.gui.verdict import Verdict
from kdgui.index.layout import Floats
from kdgui.render.ticks import count_text


def select_all(session: Session) -> None:
    data = session.data
    session.select_by(lambda: data.ids)


def dismiss(session: Session) -> None:
    """Drop the selection or, where there is none, the probe."""
    if len(session.selection):
        session.select(NO_IDS)
    else:
        session.set_probe(None)


def delete_selection(session: Session) -> None:
    ids = session.selection
    session.edit(lambda dataset: dataset.remove(ids), f"Deleting {count_text(len(ids), 'point')}", len(ids))


def relabel_selection(session: Session) -> None:
    ids, label = session.selection, session.current_label
    session.edit(lambda dataset: dataset.relabel(ids, label), f"Relabelling {count_text(len(ids), 'point')}", len(ids))


def add_probe(session: Session) -> None:
    verdict = session.verdict
    if verdict is None or session.probe is None:
        return
    if not session.verdict_is_current:
        verdict = Verdict.reach(session.data, session.probe)  # The one on show is about to be replaced.
    point, label = verdict.probe, verdict.winner.name
    if session.edit(lambda dataset: dataset.insert([point], label)):
        session.set_probe(None)
        session.said.emit(f"Added the probe as a point of “{label}”.")


def step_k(session: Session, step: int) -> None:
    session.configure(k=max(session.data.settings.k + step, 1))


def slice_at_medians(session: Session) -> None:
    data, view = session.data, session.view

    def move(medians: Floats) -> None:
        point = view.through.copy()
        point[view.plane.hidden] = medians[view.plane.hidden]
        if session.probe is None:
            view.slice_through(point)
        else:
            session.set_probe(point)

    session.compute("medians", "Finding the medians", lambda: data.medians, move)
