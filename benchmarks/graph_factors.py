"""Disentanglement on the collection with known factors, and attempts to improve it.

Usage: python benchmarks/graph_factors.py
"""

from contextlib import nullcontext
from functools import partial
from unittest.mock import patch

import harness
import numpy as np
import torch

import bayes_topo_cl as btcl
from bayes_topo_cl.core.infonce import unit_rows
from bayes_topo_cl.graphs.disentanglement import correlation_map, disentanglement
from bayes_topo_cl.graphs.factors import FactorModel, log_factor_likelihood
from bayes_topo_cl.graphs.views import random_view


def equal_channels(model, z, z_view, generator):
    """InfoNCE in every channel, with no mixture to let one channel do the work."""
    parts, views = model.split(z), model.split(z_view)
    return -log_factor_likelihood(parts, views, model.temperature).mean()


def penalised(model, z, z_view, generator, elbo=FactorModel.pair_loss):
    """The ELBO, plus the centred kernel alignment between pairs of channels."""
    centred = [part - part.mean(0) for part in map(unit_rows, model.split(z))]
    grams = unit_rows(torch.stack([(part @ part.T).flatten() for part in centred]))
    alignment = (grams @ grams.T).triu(1).sum()
    return elbo(model, z, z_view, generator) + alignment


def own_views(model, graphs, generator):
    """One channel's view keeps only the size, one the wiring, one the colours."""
    wiring = random_view(graphs, 1.0, generator, ["attributes"])
    size, colours = (
        random_view(g, 1.0, generator, ["edges"]) for g in (wiring, graphs)
    )
    z, *views = model.encoder(graphs.join(size, wiring, colours)).chunk(4)
    z_view = torch.cat([model.split(view)[k] for k, view in enumerate(views)], 1)
    return model.pair_loss(z, z_view, generator)


small = partial(
    btcl.DGCL.published,
    n_components=24,
    hidden=48,
    factors=3,
    epochs=20,
    learning_rate=3e-3,
)
DESIGNS = {
    "one channel, cut in three": (partial(small, factors=1), {}),
    "three channels, untrained": (partial(small, epochs=0), {}),
    "three channels": (small, {}),
    "three channels, trained equally": (small, {"pair_loss": equal_channels}),
    "three channels, dependence penalty": (small, {"pair_loss": penalised}),
    "three channels, a view each": (small, {"loss": own_views}),
    "default, untrained": (partial(btcl.DGCL, epochs=0), {}),
    "default": (btcl.DGCL, {}),
}


def measure(design, seed):
    graphs = btcl.datasets.load("known-factors", random_state=seed)
    make, changes = DESIGNS[design]
    with patch.multiple(FactorModel, **changes) if changes else nullcontext():
        model = make(random_state=seed).fit(graphs)
    parts = list(model.transform_factors(graphs).values())
    parts = np.split(parts[0], 3, axis=1) if len(parts) == 1 else parts
    found = disentanglement(parts, np.concatenate([graph.factors for graph in graphs]))
    channel = np.repeat(range(3), [part.shape[1] for part in parts])
    across = correlation_map(np.hstack(parts))[channel[:, None] != channel].mean()
    return {"recovery": found.recovery, "leakage": found.leakage, "correlation": across}


if __name__ == "__main__":
    for seed in (0, 1, 2):
        for design in DESIGNS:
            case = {"design": design, "seed": seed}
            harness.record("graph_factors", case, partial(measure, design, seed))
