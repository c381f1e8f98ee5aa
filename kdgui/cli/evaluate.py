"""`kdgui evaluate`."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kdgui.cli import options
from kdgui.cli.files import check_output, is_dataset_file, load_dataset, with_settings
from kdgui.cli.info import settings_as_json
from kdgui.cli.terminal import notify, progress_bar, say, say_table

if TYPE_CHECKING:
    from kdgui.classify.report import Report
    from kdgui.dataset.dataset import Dataset

_MOST_KS = 100_000
_MOST_CLASSES_IN_A_MATRIX = 20


def _ks(context: click.Context, parameter: click.Parameter, text: str | None) -> list[int] | None:
    if text is None:
        return None
    ks: set[int] = set()
    for part in text.split(","):
        match = re.fullmatch(r"(\d{1,12})(?:(?:-|\.\.)(\d{1,12}))?", part.replace(" ", ""))
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not span or span[0] < 1:
            raise click.BadParameter("write it as 1-25 or 1,3,5, counting from 1.")
        if len(ks) + len(span) > _MOST_KS:
            raise click.BadParameter(f"that is more than the limit of {_MOST_KS:,} values.")
        ks.update(span)
    return sorted(ks)


@click.command(
    epilog=options.examples(
        "evaluate penguins.kdtree --ks 1-9 --plot curve.png",
        "evaluate penguins.csv --test penguins.csv --ks 1,3,5 --json",
    )
)
@click.argument("file", type=options.INPUT)
@click.option("--test", type=options.INPUT, help="Score against this table or dataset, not by leave-one-out.")
@click.option("--folds", type=int, help="Score by stratified cross-validation with this many folds.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="Decides the folds.")
@click.option("--ks", metavar="1-25", callback=_ks, help="The values of k, as ranges or a list.  [default: 1-25]")
@options.voting_options
@options.json_option
@click.option("--plot", type=options.OUTPUT, help="Draw accuracy against k in this .png or .svg file.")
@options.role_options
@options.reading_options
@options.force_option
def evaluate(
    file: Path,
    test: Path | None,
    folds: int | None,
    seed: int,
    ks: list[int] | None,
    settings: dict[str, Any],
    as_json: bool,
    plot: Path | None,
    roles: dict[str, Any],
    reading: dict[str, Any],
    force: bool,
) -> None:
    """Score the classifier at each k, and find the best."""
    if test is not None and folds is not None:
        raise click.UsageError("Give either --test or --folds.")
    check_output(plot, force, file, test)
    table_options = roles | reading
    only_test_is_a_table = test is not None and is_dataset_file(file) and not is_dataset_file(test)
    data = with_settings(load_dataset(file, **({} if only_test_is_a_table else table_options)), settings)
    held_out = None if test is None else _test_set(data, test, table_options)
    with progress_bar("Evaluating"):
        report = data.evaluate(ks, test=held_out, folds=folds, seed=seed)

    method = f"against {test.name}" if test else f"{folds}-fold cross-validation" if folds else "leave-one-out"
    if plot is not None:
        from kdgui.gui.evaluation.export import plot_to_file

        plot_to_file({data.settings.metric: report}, plot)
    if as_json:
        settings = {name: value for name, value in settings_as_json(data).items() if name != "k"}
        click.echo(json.dumps({"method": method, "settings": settings, **_as_json(report)}, indent=2))
    else:
        _say_report(report, method)


def _test_set(data: "Dataset", path: Path, table_options: dict[str, Any]) -> "Dataset":
    from kdgui.dataset.classes import Coded
    from kdgui.dataset.dataset import Dataset
    from kdgui.dataset.importing import read_like, report_on

    if is_dataset_file(path):
        return load_dataset(path)
    with progress_bar("Importing"):
        found = read_like(data, path, **table_options)
    notify(*report_on(found, known_classes=data.classes).lines())
    return Dataset(found.points, Coded(found.classes, found.codes), features=data.features)


def _as_json(report: "Report") -> dict[str, Any]:
    best = report.best_k
    return {
        "total": int(report.total),
        "baseline": float(report.baseline),
        "best_k": int(best),
        "scores": [
            {
                "k": int(k),
                "correct": int(report.correct[k]),
                "accuracy": float(report.accuracy[k]),
                "balanced_accuracy": float(report.balanced_accuracy[k]),
            }
            for k in report.ks
        ],
        "classes": list(report.classes),
        "precision": report.precision(best).tolist(),
        "recall": report.recall(best).tolist(),
        "confusion": report.confusion(best).tolist(),
    }


def _percent(share: float) -> str:
    return f"{100 * share:.2f}"


def _say_report(report: "Report", method: str) -> None:
    best = report.best_k
    scores = (
        (k, _percent(report.accuracy[k]), report.correct[k], _percent(report.balanced_accuracy[k])) for k in report.ks
    )
    say_table([("k", "% correct", f"of {report.total:,}", "% balanced"), *scores])
    say(
        "",
        f"Best k: {best}, with {_percent(report.accuracy[best])}% correct ({method}).",
        f"Always guessing the largest class gives {_percent(report.baseline)}%.",
        "",
    )
    classes = list(report.classes)
    columns = [classes, map(_percent, report.precision(best)), map(_percent, report.recall(best))]
    headings = [f"Class, k={best}", "% precision", "% recall"]
    if len(classes) <= _MOST_CLASSES_IN_A_MATRIX:
        columns += report.confusion(best).T.tolist()
        headings += [f"as {name}" for name in classes]
    say_table([headings, *zip(*columns, strict=True)])
