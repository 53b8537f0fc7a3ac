"""Accuracy of VGCL's two recipes, their ablations and the baselines.

`default`, `published` or `faithful` as arguments run one part; `faithful` is slow.
"""

import sys
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
import torch
from harness import record
from sklearn.datasets import load_digits
from sklearn.neighbors import kneighbors_graph
from torch_geometric.data import Data

import bayes_topo_cl as btcl
from bayes_topo_cl.baselines.nodes import node_baselines
from bayes_topo_cl.sources.nodes import block_graph
from bayes_topo_cl.uncertainty.scores import SCORES, retention

SEEDS = (0, 1, 2)
CITATIONS = ("cora", "citeseer", "pubmed")


def without_features(name: str) -> Data:
    data = btcl.datasets.load(name)
    return Data(edge_index=data.edge_index, y=data.y, num_nodes=data.num_nodes)


def digits() -> Data:
    pixels, y = load_digits(return_X_y=True)
    edges = np.array(kneighbors_graph(pixels, 10).nonzero())
    return Data(torch.tensor(pixels), torch.tensor(edges), y=torch.tensor(y))


generated = partial(block_graph, n_nodes=2400, n_classes=6, signal=2, random_state=7)
GRAPHS: dict[str, Callable[[], Data]] = {
    **{name: partial(btcl.datasets.load, name) for name in CITATIONS},
    "citeseer, no features": partial(without_features, "citeseer"),
    "digits": digits,
    "dense": partial(generated, degree=150, homophily=0.25, signal=1),
    "random edges": partial(generated, homophily=1 / 6),
    "low homophily": partial(generated, homophily=0.03, degree=20),
    "links to the next class": partial(generated, homophily=0.1, cyclic=True),
    "no features": partial(generated, n_features=0, homophily=0.5, degree=15),
    "features of pure noise": partial(generated, signal=0),
}
graph = cache(lambda name: GRAPHS[name]())
baselines = cache(lambda name: node_baselines(graph(name)))


def evaluate(name: str, z: np.ndarray, seed: int) -> Any:
    """Each training has splits of its own. Recipes were chosen on splits from 100 up."""
    n_splits = 7 if name in CITATIONS[:2] else 3
    return btcl.evaluation.node_accuracy(z, graph(name).y, n_splits, seed * n_splits)


def store(
    name: str, model: str, seed: int, measure: Callable[..., dict], *args: Any
) -> None:
    case = {"dataset": name, "model": model, "seed": seed}
    record("node_accuracy", case, lambda: measure(name, seed, *args))


def accuracies(evaluation: Any) -> dict:
    return {"accuracies": evaluation.accuracies.round(4).tolist()}


def baseline(name: str, seed: int, which: str) -> dict:
    return accuracies(evaluate(name, baselines(name)[which], seed))


def default(name: str, seed: int, changes: dict, removed: slice = slice(0)) -> dict:
    z = btcl.VGCL(random_state=seed, **changes).fit_transform(graph(name))
    return accuracies(evaluate(name, np.delete(z, removed, axis=1), seed))


def ungated(name: str, seed: int) -> dict:
    model = btcl.VGCL(random_state=seed).fit(graph(name))
    model.network_.gates.fill_(1)
    return accuracies(evaluate(name, model.transform(graph(name)), seed))


def published(name: str, seed: int, changes: dict) -> dict:
    model = btcl.VGCL.published(random_state=seed, **changes)
    evaluation = evaluate(name, model.fit_transform(graph(name)), seed)
    aurocs = {}
    for method in SCORES if model.epochs else ():
        score = model.certainty(graph(name), method, n_samples=50)
        curves = [retention(score[s.test], s.correct) for s in evaluation.splits]
        aurocs[method] = np.mean([curve.auroc for curve in curves]).round(4)
    return accuracies(evaluation) | {"auroc": aurocs}


def run_default(seed: int) -> None:
    for name in GRAPHS:
        for which in (
            "raw features",
            "two shifts",
            "PageRank, restart 0.1",
            "PageRank, restart 0.3",
        ):
            store(name, which, seed, baseline, which)
        store(name, "default", seed, default, {})
        store(name, "default, untrained", seed, default, {"epochs": 0})
    for name in ("cora", "pubmed", "random edges", "links to the next class"):
        store(name, "point weights", seed, default, {"posterior": "point"})
        store(name, "no noise", seed, default, {"noise": 0.0})
        store(name, "no gates", seed, ungated)
        for block, columns in {
            "own": (0, 256),
            "near": (256, 320),
            "far": (320, 512),
        }.items():
            store(name, f"no {block} block", seed, default, {}, slice(*columns))


def run_published(seed: int) -> None:
    quick = {"weight_samples": 1, "negatives": 256}
    store("cora", "published, untrained", seed, published, {"epochs": 0})
    for posterior in ("vgcl", "vi", "point"):
        store(
            "cora",
            f"published, quick, {posterior}",
            seed,
            published,
            quick | {"posterior": posterior},
        )


if __name__ == "__main__":
    parts = sys.argv[1:] or ("default", "published", "faithful")
    for seed in SEEDS:
        if "default" in parts:
            run_default(seed)
        if "published" in parts:
            run_published(seed)
    if "faithful" in parts:
        store("cora", "published, faithful", 0, published, {})
