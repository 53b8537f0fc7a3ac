"""Reading 5 million edges, against a bare `pandas.read_csv` of the same file."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import numpy as np
import pandas as pd
from harness import isolated, record, seconds

from bayes_topo_cl.io import read_nodes

N_EDGES, N_NODES = 5_000_000, 500_000
COLUMNS = {
    "integer ids": "source, target",
    "integer ids, weights": "source, target, weight",
    "ten-digit ids": "source * 7919 + 1000000000 AS source, target * 7919 + 1000000000 AS target",
    "text ids": "'user' || source AS source, 'user' || target AS target",
}


def write_edges(path: Path, kind: str) -> None:
    rng = np.random.default_rng(0)
    ends = rng.integers(N_NODES, size=(N_EDGES, 2))
    edges = pd.DataFrame(ends, columns=["source", "target"])
    edges["weight"] = rng.random(N_EDGES).round(4) + 1
    duckdb.from_df(edges).select(COLUMNS[kind]).write_csv(str(path))


def graph_by_pandas(path: Path) -> pd.DataFrame:
    """The usual way to the same result: number the ids, and merge repeated links."""
    table = pd.read_csv(path)
    codes, _ = pd.concat([table["source"], table["target"]]).factorize()
    table[["source", "target"]] = np.sort(codes.reshape(2, -1), axis=0).T
    return table.drop_duplicates(["source", "target"])


READERS = {"pandas": pd.read_csv, "by_hand": graph_by_pandas, "ours": read_nodes}


def time_reader(reader: str, path: Path) -> float:
    return seconds(partial(READERS[reader], path), repeats=3, warm_up=0)


def measure(kind: str) -> dict:
    with TemporaryDirectory() as folder:
        path = Path(folder, "edges.csv")
        write_edges(path, kind)
        result = {"megabytes": path.stat().st_size / 1e6}
        for reader in READERS:
            time, peak = isolated(time_reader, reader, path)
            result |= {f"{reader}_seconds": time, f"{reader}_gb": peak}
    return result


if __name__ == "__main__":
    for kind in COLUMNS:
        record("reading", {"kind": kind, "edges": N_EDGES}, partial(measure, kind))
