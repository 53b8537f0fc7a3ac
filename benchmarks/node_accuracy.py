"""Accuracy of the default VGCL beyond the citation graphs, and its ablations."""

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

SEEDS = (0, 1, 2)


def without_features(name: str) -> Data:
    data = btcl.datasets.load(name)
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


GRAPHS: dict[str, Callable[[], Data]] = {
    "cora": partial(btcl.datasets.load, "cora"),
    "citeseer, no features": partial(without_features, "citeseer"),
    "digits": digits,
    "dense": partial(generated, degree=150, homophily=0.25, signal=1),
    "random edges": partial(generated, homophily=1 / 6),
    "low homophily": partial(generated, homophily=0.03, degree=20),
    "links to the next class": partial(generated, homophily=0.1, cyclic=True),
    "no features": partial(generated, n_features=0, homophily=0.5, degree=15),
    "irrelevant communities": irrelevant_communities,
    "features of pure noise": partial(generated, signal=0),
}
graph = cache(lambda name: GRAPHS[name]())
baselines = cache(lambda name: node_baselines(graph(name)))


def evaluate(name: str, z: np.ndarray, seed: int) -> Any:
    """Each training has splits of its own. Recipes were chosen on splits from 100 up."""
    return btcl.evaluation.node_accuracy(z, graph(name).y, 3, 3 * seed)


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


def fixed(name: str, seed: int, buffer: str, value: Any) -> dict:
    model = btcl.VGCL(random_state=seed).fit(graph(name))
    model.network_.encoder.get_buffer(buffer).copy_(torch.tensor(value))
    return accuracies(evaluate(name, model.transform(graph(name)), seed))


def rounded(name: str, seed: int, learner: Callable[..., Any], precision: str) -> dict:
    """Train with the inputs of matrix products rounded, where the processor can."""
    torch.backends.mkldnn.matmul.fp32_precision = precision
    model = learner(random_state=seed).fit(graph(name))
    torch.backends.mkldnn.matmul.fp32_precision = "ieee"
    return accuracies(evaluate(name, model.transform(graph(name)), seed))


def compare(name: str, seed: int) -> None:
    for which in baselines(name):
        store(name, which, seed, baseline, which)
    store(name, "default", seed, default, {})
    store(name, "default, untrained", seed, default, {"epochs": 0})


def ablate(name: str, seed: int) -> None:
    store(name, "default", seed, default, {})
    store(name, "default, untrained", seed, default, {"epochs": 0})
    store(name, "point weights", seed, default, {"posterior": "point"})
    store(name, "no noise", seed, default, {"noise": 0.0})
    store(name, "no gates", seed, fixed, "gates", [1, 1, 0])
    store(name, "no weight for degree", seed, fixed, "near_weight", 0.4)
    blocks = {"own": (0, 256), "near": (256, 320), "far": (320, 512)}
    for block, columns in blocks.items():
        store(name, f"no {block} block", seed, default, {}, slice(*columns))
    store(name, "bfloat16 products", seed, rounded, btcl.VGCL, "bf16")


if __name__ == "__main__":
    quick = partial(btcl.VGCL.published, weight_samples=1, negatives=256)
    for seed in SEEDS:
        for name in list(GRAPHS)[1:]:
            compare(name, seed)
        for name in (
            "cora",
            "dense",
            "random edges",
            "links to the next class",
            "features of pure noise",
        ):
            ablate(name, seed)
        for precision in ("ieee", "bf16"):
            store("cora", f"published, {precision}", seed, rounded, quick, precision)
