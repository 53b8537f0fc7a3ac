"""Time, memory and accuracy of VGCL up to a million nodes."""

import time
from functools import partial

import numpy as np
from harness import isolated, record

import bayes_topo_cl as btcl
from bayes_topo_cl.sources.nodes import block_graph

RECIPES = {
    "VGCL()": btcl.VGCL,
    "VGCL.published, 1 draw": partial(
        btcl.VGCL.published, weight_samples=1, mean_draws=2, epochs=50
    ),
}


def measure(recipe: str, n_nodes: int) -> dict:
    data = block_graph(n_nodes, n_classes=8, degree=10, n_features=64)
    model, start = RECIPES[recipe](random_state=0), time.process_time()
    z = model.fit_transform(data)
    found = {"edges": data.num_edges, "fit_transform": time.process_time() - start}
    rows = np.arange(20_000)
    found["accuracy"] = btcl.evaluation.node_accuracy(z[rows], data.y[rows], 1).mean
    del z
    start = time.process_time()
    model.certainty(data)
    return found | {"certainty": time.process_time() - start}


def with_peak(recipe: str, n_nodes: int) -> dict:
    found, peak = isolated(measure, recipe, n_nodes)
    return found | {"peak_gb": peak}


if __name__ == "__main__":
    for recipe in RECIPES:
        for n_nodes in (100_000, 1_000_000):
            record(
                "scale_nodes",
                {"model": recipe, "nodes": n_nodes},
                partial(with_peak, recipe, n_nodes),
            )
