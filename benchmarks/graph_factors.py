"""Disentanglement on the collection with known factors, and attempts to improve it.

Usage: python benchmarks/graph_factors.py
"""

from functools import partial

import harness
import numpy as np
import torch

import bayes_topo_cl as btcl
from bayes_topo_cl.core.elbo import Network
from bayes_topo_cl.core.infonce import unit_rows
from bayes_topo_cl.graphs.disentanglement import correlation_map, disentanglement
from bayes_topo_cl.graphs.factors import FactorLoss, log_factor_likelihood
from bayes_topo_cl.graphs.views import random_view


class EqualChannels(FactorLoss):
    """InfoNCE in every channel, with no mixture to let one channel do the work."""

    def forward(self, z, z_view, batch, generator):
        parts, views = self.split(z), self.split(z_view)
        return -log_factor_likelihood(parts, views, self.temperature).mean()


class Penalised(FactorLoss):
    """The ELBO, plus the centred kernel alignment between pairs of channels."""

    def forward(self, z, z_view, batch, generator):
        centred = [part - part.mean(0) for part in map(unit_rows, self.split(z))]
        grams = unit_rows(torch.stack([(part @ part.T).flatten() for part in centred]))
        alignment = (grams @ grams.T).triu(1).sum()
        return super().forward(z, z_view, batch, generator) + alignment


class OwnViews(Network):
    """One channel's view keeps only the size, one the wiring, one the colours."""

    def loss(self, graphs, generator):
        wiring = random_view(graphs, 1.0, generator, ["attributes"])
        size, colours = (
            random_view(g, 1.0, generator, ["edges"]) for g in (wiring, graphs)
        )
        z, *views = self.encoder(graphs.join(size, wiring, colours)).chunk(4)
        parts = [self.objective.split(view)[k] for k, view in enumerate(views)]
        return self.objective(z, torch.cat(parts, 1), graphs, generator)


def small(loss=FactorLoss, network=Network, **changes):
    """A small published model, with another loss or another way to join its parts."""

    class Swapped(btcl.DGCL):
        def make_network(self, adapter, width_of):
            usual = super().make_network(adapter, width_of)
            objective = loss(usual.objective.widths, self.temperature)
            objective.prototypes = usual.objective.prototypes
            return network(usual.encoder, usual.views, objective, batches=usual.batches)

    return Swapped.published(**SMALL | changes)


SMALL = {
    "n_components": 24,
    "hidden": 48,
    "factors": 3,
    "epochs": 20,
    "learning_rate": 3e-3,
}
DESIGNS = {
    "one channel, cut in three": partial(small, factors=1),
    "three channels, untrained": partial(small, epochs=0),
    "three channels": small,
    "three channels, trained equally": partial(small, EqualChannels),
    "three channels, dependence penalty": partial(small, Penalised),
    "three channels, a view each": partial(small, network=OwnViews),
    "default, untrained": partial(btcl.DGCL, epochs=0),
    "default": btcl.DGCL,
}


def measure(design, seed):
    graphs = btcl.datasets.load("known-factors", random_state=seed)
    model = DESIGNS[design](random_state=seed).fit(graphs)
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
