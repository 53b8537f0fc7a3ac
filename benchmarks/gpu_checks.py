"""What must hold on a GPU. Each check returns the gaps that it found, relative to scale."""

import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch_geometric.data import Data
from torch_geometric.nn import GAT, GIN
from torch_geometric.utils import dropout_edge

import bayes_topo_cl as btcl
from bayes_topo_cl.core.parts import PARTS
from bayes_topo_cl.core.posterior import POSTERIORS
from bayes_topo_cl.flows.scl import VARIANTS
from bayes_topo_cl.uncertainty.scores import SCORES

GPU = "cuda"


@cache
def dataset(name: str) -> Any:
    match name:
        case "nodes":
            return btcl.datasets.load("block-graph", n_nodes=400, n_features=16)
        case "featureless":
            return Data(edge_index=dataset("nodes").edge_index, num_nodes=400)
        case "large":  # The GCN then trains on samples.
            return btcl.datasets.load("block-graph", n_nodes=40_000, n_features=8)
        case "flows":
            return btcl.datasets.load("trajectories", n_points=120, n_flows=120)
        case "graphs":
            return btcl.datasets.load("planted-motif", n_graphs=80)
    return btcl.datasets.load(name)


def labels(data: Any) -> np.ndarray:
    if isinstance(data, list):
        return np.array([int(graph.y) for graph in data])
    return data.y.numpy() if isinstance(data, Data) else data.labels


# A user's parts, written with no thought of devices.
def thin(data: Data) -> Data:
    return data.edge_subgraph(dropout_edge(data.edge_index, 0.3)[1])


def jitter(flows: Tensor) -> Tensor:
    return flows + 0.1 * torch.randn(flows.shape)


def barlow_twins(h1: Tensor, h2: Tensor) -> Tensor:
    a, b = ((h - h.mean(0)) / (h.std(0) + 1e-3) for h in (h1, h2))
    return (a.T @ b / len(a) - torch.eye(a.shape[1])).square().mean()


class OnEdges(torch.nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.linear = torch.nn.LazyLinear(width)

    def forward(self, flows: Tensor, complex: Any) -> Tensor:
        return self.linear(flows).tanh()


@dataclass(frozen=True)
class Recipe:
    """A learner and the name of its data."""

    name: str
    data: str
    learner: Callable[..., Any]

    def build(self, device: str, **changes: Any) -> Any:
        return self.learner(device=device, random_state=0, **{"epochs": 4} | changes)

    def fit(self, device: str, **changes: Any) -> Any:
        return self.build(device, **changes).fit(dataset(self.data))


def recipes() -> Iterator[Recipe]:
    torch.manual_seed(0)
    tasks = [
        (btcl.VGCL, "nodes", GAT(16, 16, 2, dropout=0.3, norm="batch_norm"), thin),
        (btcl.SCL, "flows", OnEdges(16), jitter),
        (btcl.DGCL, "graphs", GIN(4, 16, 2, dropout=0.3), thin),
    ]
    for learner, data, encoder, view in tasks:
        name = learner.__name__
        published = partial(learner.published, weight_samples=2, mean_draws=8)
        for kind, (how, make) in product(
            POSTERIORS, {"default": learner, "published": published}.items()
        ):
            yield Recipe(f"{name}, {how}, {kind}", data, partial(make, posterior=kind))
        parts = {"encoder": encoder, "views": view, "loss": barlow_twins}
        for part, value in parts.items():
            yield Recipe(f"{name}, own {part}", data, partial(learner, **{part: value}))
        yield Recipe(f"{name}, own parts", data, partial(learner, **parts))
    gcn = partial(btcl.VGCL.published, weight_samples=2, mean_draws=2)
    yield Recipe("VGCL, diffusion", "nodes", partial(btcl.VGCL, encoder="diffusion"))
    yield Recipe("VGCL, featureless", "featureless", btcl.VGCL)
    yield Recipe("VGCL, sparse words", "cora", partial(gcn, negatives=256))
    yield Recipe("VGCL, sampled graph", "large", partial(gcn, n_components=16))
    for variant in VARIANTS:
        yield Recipe(variant, "flows", partial(btcl.SCL.published, variant=variant))
    yield Recipe("DGCL, bonds", "mutag", partial(btcl.DGCL.published, negatives=16))
    yield Recipe("DGCL, narrow", "graphs", partial(btcl.DGCL, 16))


def gap(found: Any, expected: Any) -> float:
    found, expected = np.asarray(found, float), np.asarray(expected, float)
    return float(np.linalg.norm(found - expected) / (np.linalg.norm(expected) or 1))


def reloaded(model: Any, device: str) -> Any:
    parts = {name: part for name in PARTS if callable(part := getattr(model, name))}
    with TemporaryDirectory() as folder:
        model.save(path := Path(folder, "model.safetensors"))
        loaded = btcl.load(path, device, **parts)
    assert loaded.device_.type == device
    return loaded


def outputs(model: Any, data: Any) -> dict[str, Any]:
    e = model.embed(data)
    found = {"transform": e.mean, "sample": e.sample(2), "novelty": e.novelty()}
    scores = e.disagreement(4)
    return found | {"certainty": e.certainty()} | {n: scores[n] for n in SCORES}


def moved(recipe: Recipe) -> dict[str, float]:
    """A model that is saved on one device and loaded on the other, both ways."""
    data, gaps = dataset(recipe.data), {}
    for here, there in (GPU, "cpu"), ("cpu", GPU):
        model = recipe.fit(here)
        assert model.device_.type == here
        before, after = outputs(model, data), outputs(reloaded(model, there), data)
        gaps = {n: max(gap(after[n], before[n]), gaps.get(n, 0)) for n in before}
    return gaps


def on_gpu(data: Any) -> Any:
    if isinstance(data, list):
        return [on_gpu(graph) for graph in data]
    if isinstance(data, Data):
        return copy.copy(data).to(GPU)
    return replace(data, flows=torch.tensor(data.flows, device=GPU))


def repeated(recipe: Recipe) -> dict[str, float]:
    """One seed: fitted again, from input on the GPU, and in two parts from a checkpoint."""
    data = dataset(recipe.data)
    z = recipe.build(GPU).fit_transform(data)
    gaps = {"refit": gap(recipe.build(GPU).fit_transform(on_gpu(data)), z)}
    for first, second in (GPU, "cpu"), ("cpu", GPU), (GPU, GPU):
        with TemporaryDirectory() as folder:
            path = Path(folder, "fit.safetensors")
            begun = recipe.build(first, epochs=2).fit(data, checkpoint=path)
            resumed = recipe.build(second).fit(data, checkpoint=path)
        assert resumed.history_["loss"][:2] == begun.history_["loss"]
        assert len(resumed.history_["loss"]) == 4
    return gaps | {"resumed": gap(resumed.transform(data), z)}


def answers(model: Any, data: Any) -> dict[str, Any]:
    e, y = model.embed(data), labels(data)
    known = np.arange(len(y)) % 5 > 0
    classifier = btcl.PosteriorClassifier(model).fit(e, np.where(known, y, -1))
    values = np.where(known, y + np.random.default_rng(0).normal(size=len(y)), np.nan)
    return {
        "classes": classifier.predict_proba(e),
        "sets": classifier.predict_set(e),
        "label errors": classifier.label_errors_[known],
        "values": btcl.PosteriorRegressor(model).fit(e, values).predict_interval(e),
        "groups": btcl.PosteriorClustering(model, 3).fit(e).predict_proba(e).max(1),
        "neighbours": model.neighbours(e)[1],
        "unusual": btcl.UnusualItems(model).fit(e).p_values_,
        "suggestions": np.sort(btcl.suggest_labels(model, e, 5)),
    }


def answered(recipe: Recipe) -> dict[str, float]:
    """The answers of one model on each device. Those that fit again must only run."""
    data, model = dataset(recipe.data), recipe.fit(GPU)
    expected, found = answers(reloaded(model, "cpu"), data), answers(model, data)
    assert np.isfinite(btcl.split_half(model, data, 2).ratio)
    if isinstance(model, btcl.VGCL):
        assert np.isfinite(btcl.LinkPredictor(model).fit(data).missing(5)[1]).all()
    return {name: gap(found[name], expected[name]) for name in found}
