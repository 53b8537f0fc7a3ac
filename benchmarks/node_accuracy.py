"""Accuracy of the default VGCL on many kinds of graph, and what each block adds.

python benchmarks/node_accuracy.py [GRAPH ...]    # needs BTCL_DATA or a network
"""

import sys
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
import scipy.sparse as sp
import torch
from harness import record
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import kneighbors_graph
from sklearn.preprocessing import normalize
from torch_geometric.data import Data
from torch_geometric.utils import to_scipy_sparse_matrix

import bayes_topo_cl as btcl
from bayes_topo_cl.baselines.nodes import node_baselines
from bayes_topo_cl.nodes.features import degree_code
from bayes_topo_cl.sources.nodes import block_graph

SEEDS = (0, 1, 2)
load = btcl.datasets.load


def without_features(name: str) -> Data:
    data = load(name)
    return Data(edge_index=data.edge_index, y=data.y, num_nodes=data.num_nodes)


def digits() -> Data:
    pixels, y = load_digits(return_X_y=True)
    edges = np.array(kneighbors_graph(pixels, 10).nonzero())
    return Data(torch.tensor(pixels), torch.tensor(edges), y=torch.tensor(y))


generated = partial(block_graph, n_nodes=2400, n_classes=6, signal=2, random_state=8)


def irrelevant_communities() -> Data:
    data = generated()
    data.edge_index = torch.from_numpy(
        np.random.default_rng(0).permutation(data.num_nodes)
    )[data.edge_index]
    return data


def named(*names: str) -> dict[str, Callable[[], Data]]:
    return {
        name: partial(without_features, name.split(",")[0])
        if name.endswith("no features")
        else partial(load, name)
        for name in names
    }


GROUPS: dict[str, dict[str, Callable[[], Data]]] = {
    "development": named(
        *("cora", "citeseer", "pubmed", "cora, no features", "citeseer, no features"),
        *("brazil-airports", "minesweeper", "blogcatalog"),
    )
    | {"digits": digits},
    # Not to be looked at while a recipe is chosen.
    "set aside": named(
        *("usa-airports", "chameleon-filtered", "texas", "twitch-ptbr"),
        "pubmed, no features",
    ),
    "generated": {
        "dense": partial(generated, degree=150, homophily=0.25, signal=1),
        "random edges": partial(generated, homophily=1 / 6),
        "low homophily": partial(generated, homophily=0.03, degree=20),
        "links to the next class": partial(generated, homophily=0.1, cyclic=True),
        "no features": partial(generated, n_features=0, homophily=0.5, degree=15),
        "irrelevant communities": irrelevant_communities,
        "features of pure noise": partial(generated, signal=0),
    },
}
GROUP_OF = {name: group for group, graphs in GROUPS.items() for name in graphs}
OFFICIALLY_SPLIT = "minesweeper", "chameleon-filtered", "texas"
ABLATED = (
    "cora",
    "brazil-airports",
    "minesweeper",
    "low homophily",
    "features of pure noise",
)
graph = cache(lambda name: GROUPS[GROUP_OF[name]][name]())


def rivals(name: str) -> dict[str, Callable[[], Any]]:
    """Embeddings that need no training."""
    data = graph(name)
    listed = to_scipy_sparse_matrix(data.edge_index, num_nodes=data.num_nodes)
    links = sp.csr_array(listed + listed.T > 0, dtype=float)
    degree = links.sum(1)

    def spectral() -> np.ndarray:
        scale = sp.diags_array((degree + 1) ** -0.5)
        return sp.linalg.eigsh(scale @ links @ scale, 128, which="LA", tol=1e-3, rng=0)[
            1
        ]

    plain = {"degree": lambda: degree_code(torch.tensor(degree)).numpy()}
    if data.x is None:
        plain["spectral"] = spectral
    # Without features, the filters start from a dense identity matrix.
    if data.x is not None or data.num_nodes < 4000:
        filtered = cache(partial(node_baselines, data))
        names = (
            "raw features",
            "two shifts",
            "PageRank, restart 0.1",
            "PageRank, restart 0.3",
        )
        plain |= {which: partial(lambda key: filtered()[key], which) for which in names}
    return {which: cache(make) for which, make in plain.items()}


def accuracy(probe: Any, z: np.ndarray, y: np.ndarray) -> float:
    return probe.score(z, y)


def auc(probe: Any, z: np.ndarray, y: np.ndarray) -> float:
    return roc_auc_score(y, probe.decision_function(z))


def micro_f1(probe: Any, z: np.ndarray, y: np.ndarray) -> float:
    """As is usual on BlogCatalog, each node gets as many labels as it has."""
    rank = (-probe.decision_function(z)).argsort(1).argsort(1)
    return (y * (rank < y.sum(1, keepdims=True))).sum() / y.sum()


def probed(z: np.ndarray, y: np.ndarray, split: list, score: Callable) -> float:
    """The test score of the logistic regression that does best on the validation nodes."""
    train, validation, test = split

    def fit(C: float, rows: np.ndarray) -> Any:
        probe = LogisticRegression(alpha=1 / C, max_iter=2000)
        return (OneVsRestClassifier(probe) if y.ndim > 1 else probe).fit(
            z[rows], y[rows]
        )

    probes = {C: fit(C, train) for C in (1, 10, 100)}
    best = max(probes, key=lambda C: score(probes[C], z[validation], y[validation]))
    # BlogCatalog's figure is for 90% of the labels, so its validation nodes rejoin.
    probe = fit(best, np.r_[train, validation]) if y.ndim > 1 else probes[best]
    return score(probe, z[test], y[test])


def random_split(n: int, train: float, seed: int) -> list[np.ndarray]:
    order = np.random.default_rng(seed).permutation(n)
    return np.split(order, [int(train * n), int((train + 0.1) * n)])


def evaluate(name: str, z: np.ndarray, seed: int) -> dict:
    """Each training has splits of its own. Recipes were chosen on splits from 100 up."""
    data, score = graph(name), accuracy
    z, y = normalize(z), data.y.numpy()
    if name in OFFICIALLY_SPLIT:
        masks = data.train_mask, data.val_mask, data.test_mask
        splits = [[m[:, 3 * seed + k].numpy() for m in masks] for k in (1, 2, 3)]
        score = auc if name == "minesweeper" else accuracy
    elif name == "blogcatalog":
        splits, score = [random_split(len(y), 0.8, seed)], micro_f1
    elif name.endswith("airports"):
        splits = [random_split(len(y), 0.7, 10 * seed + k) for k in range(10)]
    else:
        splits = [btcl.evaluation.node_split(len(y), 3 * seed + k) for k in range(3)]
    return {"accuracies": [round(probed(z, y, split, score), 4) for split in splits]}


def store(name: str, model: str, seed: int, embed: Callable[[], np.ndarray]) -> None:
    case = {"dataset": name, "model": model, "seed": seed}
    record(
        "node_accuracy",
        case,
        lambda: {"group": GROUP_OF[name]} | evaluate(name, embed(), seed),
    )


def default(name: str, seed: int, **changes: Any) -> np.ndarray:
    return btcl.VGCL(random_state=seed, **changes).fit_transform(graph(name))


def without(name: str, seed: int, block: str) -> np.ndarray:
    model = btcl.VGCL(random_state=seed).fit(graph(name))
    if block != "near":
        model.network_.encoder.lengths[["far", "degree"].index(block)] = 0
    elif axes := model.adapter_.multiscale.axes:
        axes.near_scale.zero_()
    return model.transform(graph(name))


def rounded(seed: int, learner: Callable[..., Any], precision: str) -> np.ndarray:
    """Train with the inputs of matrix products rounded, where the processor can."""
    torch.backends.mkldnn.matmul.fp32_precision = precision
    model = learner(random_state=seed).fit(graph("cora"))
    torch.backends.mkldnn.matmul.fp32_precision = "ieee"
    return model.transform(graph("cora"))


def measure(name: str) -> None:
    plain = rivals(name)
    quick = partial(btcl.VGCL.published, weight_samples=1, negatives=256)
    for seed in SEEDS:
        models = {
            "default": partial(default, name, seed),
            "default, untrained": partial(default, name, seed, epochs=0),
            "diffusion": partial(default, name, seed, encoder="diffusion"),
        }
        for block in ("near", "far", "degree") if name in ABLATED else ():
            models[f"no {block} block"] = partial(without, name, seed, block)
        if name == "cora":
            models["default, bf16"] = partial(rounded, seed, btcl.VGCL, "bf16")
            for precision in ("ieee", "bf16"):
                models[f"published, {precision}"] = partial(
                    rounded, seed, quick, precision
                )
        for model, embed in (models | plain).items():
            store(name, model, seed, embed)


if __name__ == "__main__":
    for name in sys.argv[1:] or GROUP_OF:
        measure(name)
