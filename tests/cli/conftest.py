from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from kdgui.cli import main

SPECIES = {"Adelie": (39, 18, 3700), "Chinstrap": (49, 18, 3700), "Gentoo": (47, 15, 5100)}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command in a folder that holds the manual's two tables, with made-up measurements."""
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    rows = [
        f"{species},{'Dream' if row % 2 else 'Biscoe'},{length:.1f},{depth:.1f},{mass:.0f}"
        for species, centre in SPECIES.items()
        for row, (length, depth, mass) in enumerate(random.normal(centre, (1, 0.5, 100), (10, 3)))
    ]
    Path("penguins.csv").write_text(
        "\n".join(["species,island,bill_length,bill_depth,mass", *rows, "Adelie,Dream,NA,,"])
    )
    Path("new.csv").write_text("MASS,tag,Bill Depth,bill_length\n5000,007,15.0,47\nNA,=b,18,39\n3650,c,18,38.50\n")

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(arguments), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
