"""Reads the stored runs, and words them as the results pages do."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import t

from bayes_topo_cl.reproduce.runs import Store, paired_difference

STORE = Store(Path(__file__).parents[2] / "benchmarks" / "results")
pd.set_option("display.max_columns", None, "display.width", 200)


def results(name: str) -> pd.DataFrame:
    return pd.DataFrame(STORE.rows(name)).drop(columns="machine")


def _by_run(runs: Any) -> np.ndarray:
    """One percentage for each run. The splits within a run are not independent."""
    return 100 * np.array([np.mean(run) for run in runs])


def _with_error(mean: str, error: float) -> str:
    return f"{mean} ± {error:.1f}".replace(" ", "\N{NO-BREAK SPACE}")


def percent(runs: Any) -> str:
    """The mean accuracy of some runs, and its standard error where there are several."""
    values = pd.Series(_by_run(runs))
    mean = f"{values.mean():.1f}"
    return _with_error(mean, values.sem()) if len(values) > 1 else mean


def gain(a: Any, b: Any) -> str:
    """The mean of `a - b` over paired runs, in points, and its standard error."""
    mean, error = paired_difference(_by_run(a), _by_run(b))
    return _with_error(f"{mean:+.1f}", error)


def interval(a: Any, b: Any) -> str:
    """`gain`, with the 95% confidence interval in place of the error."""
    mean, error = paired_difference(_by_run(a), _by_run(b))
    reach = t.ppf(0.975, len(a) - 1) * error
    return f"{mean:+.1f} ({mean - reach:+.1f} to {mean + reach:+.1f})"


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
