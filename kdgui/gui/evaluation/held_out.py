"""Reads the table or dataset that an evaluation is tested on."""

from pathlib import Path

from kdgui.dataset.classes import Coded
from kdgui.dataset.dataset import Dataset
from kdgui.errors import BadArgumentError


def read_test_set(data: Dataset, path: Path) -> tuple[Dataset, list[str]]:
    """The file's points with the features of `data`, in their order, and anything that the user should be told."""
    if path.suffix.lower() == ".kdtree":
        test = Dataset.open(path)
        if lacking := [feature for feature in data.features if feature not in test.features]:
            raise BadArgumentError(f"{path.name} has no feature {lacking[0]!r}; it has {', '.join(test.features)}.")
        points = test.points[:, [test.features.index(feature) for feature in data.features]]
        return Dataset(points, Coded(test.classes, test.class_indexes), data.features), []

    from kdgui.dataset.importing import check_any, read_like, report_on  # Slow to load.

    found = read_like(data, path)
    check_any(found)
    report = report_on(found, known_classes=data.classes)
    notes = report.lines(most_skipped=5) if report.notices or report.skipped else []
    return Dataset(found.points, Coded(found.classes, found.codes), data.features), notes
