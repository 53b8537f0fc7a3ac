"""Reads the stored runs, and words them as the results pages do."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bayes_topo_cl.reproduce.runs import Store, paired_difference

STORE = Store(Path(__file__).parents[2] / "benchmarks" / "results")
pd.set_option("display.max_columns", None, "display.width", 200)


def results(name: str) -> pd.DataFrame:
    return pd.DataFrame(STORE.rows(name)).drop(columns="machine")


def percent(values: Any) -> str:
    """The mean of fractions, and its standard error where there are several."""
    values = 100 * np.hstack(list(values))
    if len(values) == 1:
        return f"{values[0]:.1f}"
    return f"{values.mean():.1f} ± {values.std(ddof=1) / len(values) ** 0.5:.1f}"


def gain(a: Any, b: Any) -> str:
    """The mean of `a - b` over paired runs, in points, and its standard error."""
    mean, error = paired_difference(100 * np.hstack(list(a)), 100 * np.hstack(list(b)))
    return f"{mean:+.1f} ± {error:.1f}"


def cross(
    runs: pd.DataFrame, rows: Any, columns: Any, values: str, how: Any = percent
) -> pd.DataFrame:
    """A table of `how(values)`, with rows and columns in the order of the runs."""
    table = runs.pivot_table(values, rows, columns, how, sort=False)
    unnamed = [None] * table.index.nlevels, [None] * table.columns.nlevels
    return (
        table.rename_axis(index=unnamed[0], columns=unnamed[1])
        .astype(object)
        .fillna("")
    )
