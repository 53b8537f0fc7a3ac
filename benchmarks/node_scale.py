"""Time, memory and accuracy of VGCL up to ten million nodes, which need 16 GB."""

import time
from functools import partial

import numpy as np
from harness import isolated, record

import bayes_topo_cl as btcl
from bayes_topo_cl.sources.nodes import block_graph

RECIPES = {
    "VGCL()": (btcl.VGCL, (10**5, 10**6, 10**7)),
    "VGCL.published, 1 draw": (
        partial(btcl.VGCL.published, weight_samples=1, mean_draws=2, epochs=50),
        (10**5, 10**6),
    ),
}
PROBED = 20_000


def measure(recipe: str, n_nodes: int) -> dict:
    data = block_graph(n_nodes, n_classes=8, degree=10, n_features=64)
    model, start = RECIPES[recipe][0](random_state=0), time.process_time()
    e, first = model.fit_embed(data), []
    for rows in e.chunks():
        first += [rows] if sum(map(len, first)) < PROBED else []
    found = {"edges": data.num_edges, "fit_transform": time.process_time() - start}
    z, y = np.vstack(first)[:PROBED], data.y[:PROBED]
    found["accuracy"] = btcl.evaluation.node_accuracy(z, y, 1).mean
    if n_nodes <= 10**6:
        start = time.process_time()
        e.certainty()
        found["certainty"] = time.process_time() - start
    return found


def with_peak(recipe: str, n_nodes: int) -> dict:
    found, peak = isolated(measure, recipe, n_nodes)
    return found | {"peak_gb": peak}


if __name__ == "__main__":
    for recipe, (_, sizes) in RECIPES.items():
        for n_nodes in sizes:
            case = {"model": recipe, "nodes": n_nodes}
            record("scale_nodes", case, partial(with_peak, recipe, n_nodes))
