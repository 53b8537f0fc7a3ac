"""FlowImputer against its rivals: roads, prices, the power grid, sensors and scale.

Needs BTCL_DATA. The priors were developed on Anaheim, Chicago, Winnipeg and the grid's
first week, with masks of seeds from 100. The other networks played no part in that.
"""

import os
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp
from harness import isolated, record, seconds
from hodge import mesh
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.sparse.linalg import spsolve
from sklearn.impute import KNNImputer

from bayes_topo_cl import FlowImputer, SimplicialComplex
from bayes_topo_cl.complex.oriented import incidence

FOLDER = Path(os.environ["BTCL_DATA"], "flows")
SEEDS = range(5)
type Network = tuple[np.ndarray, np.ndarray]


def numbered(pairs: np.ndarray) -> np.ndarray:
    return np.unique(pairs, return_inverse=True)[1]


def tntp(name: str) -> Network:
    table = pd.read_csv(FOLDER / f"{name}_flow.tntp", sep=r"\s+")
    return numbered(table.iloc[:, :2].to_numpy()), table.iloc[:, 2].to_numpy(float)


def bikes() -> Network:
    trips = pd.read_csv(FOLDER / "bikeshare/od_hourly.csv.gz")
    trips = trips.query("start_terminal != end_terminal")
    total = trips.groupby(["start_terminal", "end_terminal"]).trips.sum()
    return numbered(np.array(total.index.tolist())), total.to_numpy(float)


def generated_town() -> Network:
    """Random demand between 80 zones, sent by the shortest routes of a random map."""
    rng = np.random.default_rng(0)
    plan = SimplicialComplex.from_points(points := rng.random((600, 2)))
    roads = plan.edge_nodes[rng.random(plan.n_edges) < 0.6]
    links = np.r_[roads, roads[:, ::-1]]
    length = np.linalg.norm(points[links[:, 0]] - points[links[:, 1]], axis=1)
    graph = sp.csr_array((length, tuple(links.T)), shape=(600, 600))
    component = connected_components(graph)[1]
    zones = rng.choice(np.flatnonzero(component == np.median(component)), 80, False)
    parents = dijkstra(graph, indices=zones, return_predecessors=True)[1]
    load, (homes, jobs) = np.zeros((600, 600)), rng.lognormal(size=(2, 80))
    for parent, home in zip(parents, homes, strict=True):
        for node, job in zip(zones, jobs, strict=True):
            while parent[node] >= 0:
                load[parent[node], node] += home * job
                node = parent[node]
    return links, load[*links.T]


NETWORKS: dict[str, Callable[[], Network]] = {
    "Anaheim": partial(tntp, "Anaheim/Anaheim"),
    "Chicago Sketch": partial(tntp, "Chicago-Sketch/ChicagoSketch"),
    "Winnipeg": partial(tntp, "Winnipeg/Winnipeg"),
    "Sioux Falls": partial(tntp, "SiouxFalls/SiouxFalls"),
    "bike share": bikes,
    "generated town": generated_town,
}


@cache
def network(name: str, directed: bool) -> Network:
    links, volumes = NETWORKS[name]()
    if directed:
        return links, volumes
    edges, pair = np.unique(np.sort(links), axis=0, return_inverse=True)
    return edges, np.bincount(pair, volumes * np.sign(links[:, 1] - links[:, 0]))


def jia(edges: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Jia, Schaub, Segarra and Benson (2019): least divergence, with lambda = 0.1."""
    B1, gaps, filled = incidence(edges, [-1, 1], edges.max() + 1), np.isnan(x), x.copy()
    normal = B1[:, gaps].T @ B1[:, gaps] + 0.1**2 * sp.eye_array(gaps.sum())
    filled[gaps] = spsolve(normal, -B1[:, gaps].T @ (B1 @ np.nan_to_num(x)))
    return filled


def rmse(predicted: np.ndarray, truth: np.ndarray, hidden: np.ndarray) -> float:
    return float(np.sqrt(np.mean((predicted - truth)[hidden] ** 2)))


def compare(
    imputer: FlowImputer, x: np.ndarray, truth: np.ndarray, rival: np.ndarray
) -> dict[str, float]:
    hidden = np.isnan(x) & ~np.isnan(truth)
    low, high = imputer.predict_interval(x)
    row = {"coverage": ((low <= truth) & (truth <= high))[hidden].mean()}
    for prefix, filled in ("", imputer.transform(x)), ("rival_", rival):
        row[f"{prefix}rmse"] = error = rmse(filled, truth, hidden)
        row[f"{prefix}r2"] = 1 - error**2 / truth[hidden].var()
        row[f"{prefix}r"] = np.corrcoef(filled[hidden], truth[hidden])[0, 1]
    return row


def measured(n: int, share: float, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).permutation(n) < round(share * n)


def roads(name: str, directed: bool, share: float, seed: int) -> dict[str, float]:
    edges, truth = network(name, directed)
    x = np.where(measured(len(edges), share, seed), truth, np.nan)
    rival = jia(edges, x).clip(0 if directed else -np.inf)
    return compare(FlowImputer(edges, directed).fit(x), x, truth, rival)


def sensors(name: str, directed: bool, seed: int) -> dict[str, float]:
    edges, truth = network(name, directed)
    chosen, random = (measured(len(edges), share, seed) for share in (0.1, 0.4))
    first = FlowImputer(edges, directed).fit(np.where(chosen, truth, np.nan))
    chosen[first.suggest_sensors(int(random.sum() - chosen.sum()))] = True
    row = {}
    for key, seen in ("rmse", chosen), ("rival_rmse", random):
        filled = FlowImputer(edges, directed).fit_transform(np.where(seen, truth, None))
        row[key] = rmse(filled, truth, ~seen)
    return row


def forex(seed: int) -> dict[str, float]:
    quotes = pd.read_csv(FOLDER / "forex/FX_1538755200.csv")
    quotes = quotes.query("base_currency < quote_currency")
    market = SimplicialComplex(quotes.iloc[:, :2].to_numpy(), "cliques")
    truth, seen = np.log(quotes.midpoint.to_numpy()), measured(300, 0.2, seed)
    x, fit = np.where(seen, truth, np.nan), market.decompose(truth, weights=seen)
    return compare(FlowImputer(market).fit(x), x, truth, fit.gradient + fit.harmonic)


def grid(seed: int) -> dict[str, float]:
    """A week of history, then half the values hidden. The two ends' reports are averaged."""
    table = pd.read_csv(FOLDER / "us_grid/interchange_2021.csv.gz")
    table["mw"] *= np.where(table["from"] < table["to"], 1, -1)
    table[["from", "to"]] = np.sort(table[["from", "to"]])
    hours = table.pivot_table("mw", "hour", ["from", "to"])
    past, truth = np.split(hours.to_numpy(), [168])
    x = np.where(np.random.default_rng(seed).random(truth.shape) < 0.5, truth, np.nan)
    rival = KNNImputer().fit(past).transform(x)
    return compare(FlowImputer(hours.columns.tolist()).fit(past), x, truth, rival)


def large() -> dict[str, float]:
    """Both sides start from the triangles of a mesh."""
    triangles, rng = mesh(107_000), np.random.default_rng(0)
    build = partial(SimplicialComplex.from_triangles, triangles)
    noise = rng.normal(size=build().n_edges)
    parts = build().decompose(noise)
    truth = parts.curl + 0.1 * parts.gradient
    x = np.where(measured(len(truth), 0.4, 0), truth, np.nan)
    return {
        "edges": len(x),
        "decompose": seconds(lambda: build().decompose(truth), 3, 0),
        "seconds": seconds(
            lambda: FlowImputer(build()).fit(x).predict_interval(x), 1, 0
        ),
    }


def scale() -> dict[str, float]:
    row, peak = isolated(large)
    return row | {"peak_gb": peak}


def main() -> None:
    for seed in SEEDS:
        for task in forex, grid:
            case = {"name": task.__name__, "seed": seed}
            record("imputation_other", case, partial(task, seed))
        for name in NETWORKS:
            for directed, share in (
                (True, 0.4),
                (False, 0.1),
                (False, 0.2),
                (False, 0.4),
            ):
                case = {
                    "name": name,
                    "directed": directed,
                    "share": share,
                    "seed": seed,
                }
                record("imputation_roads", case, partial(roads, **case))
            for directed in (True, False) if seed < 3 else ():
                case = {"name": name, "directed": directed, "seed": seed}
                record("imputation_sensors", case, partial(sensors, **case))
    record("imputation_scale", {"case": "mesh"}, scale)


if __name__ == "__main__":
    main()
