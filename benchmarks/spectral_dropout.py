"""Speed and effect of optimised dropout. The drifters need BTCL_DATA.

python benchmarks/spectral_dropout.py
"""

import os
from functools import partial
from pathlib import Path

import numpy as np
import torch
from harness import record, seconds

from bayes_topo_cl.complex.hodge import KINDS, SimplicialComplex
from bayes_topo_cl.flows.dropout import (
    expected_distances,
    project_on_budget,
    spectral_dropout,
)
from bayes_topo_cl.sources.flows import (
    FlowDataset,
    ocean_drifters,
    two_hole_trajectories,
)

BUDGET, STEPS = 0.3, 50


def equation_42(U: torch.Tensor, x: torch.Tensor, q: torch.Tensor) -> torch.Tensor:
    """The dense formula, with its three traces merged into one to favour it."""
    kept = x * (1 - q)
    moments = torch.outer(kept, kept) + torch.diag(x * kept - kept**2)
    A = moments - torch.outer(x, kept) - torch.outer(kept, x)
    return (x @ U).square().sum() + torch.trace(U.T @ A @ U)


def dense_descent(bases: list[torch.Tensor], flow: np.ndarray) -> np.ndarray:
    x, support = torch.tensor(flow).float(), flow != 0
    q = BUDGET * support[None]
    for _ in range(STEPS):
        drop = torch.tensor(q[0], dtype=torch.float32, requires_grad=True)
        gradient, curl, harmonic = (equation_42(U, x, drop) for U in bases)
        (harmonic - gradient - curl).backward()
        step = q - drop.grad.numpy()
        q = project_on_budget(step, 0.05 * support, 0.8 * support, q.sum())
    return q[0]


def dense_speed(data: FlowDataset) -> dict:
    sc, x = data.complex, data.flows[0]
    bases = [torch.tensor(sc.spectrum(kind)[1]).float() for kind in KINDS]
    q = torch.full((sc.n_edges,), BUDGET)
    literal = equation_42(bases[0], torch.tensor(x).float(), q)
    np.testing.assert_allclose(
        literal, expected_distances(sc, x, BUDGET).gradient, 1e-3
    )
    time = seconds(partial(dense_descent, bases, x), 1, warm_up=0)
    return {"edges": sc.n_edges, "seconds_per_flow": time}


def our_speed(data: FlowDataset, keep: str) -> dict:
    def work() -> None:
        fresh = SimplicialComplex.from_state(data.complex.to_state())
        spectral_dropout(fresh, data.flows, BUDGET, keep, steps=STEPS)

    time = seconds(work) / len(data.flows)
    return {"edges": data.complex.n_edges, "seconds_per_flow": time}


def effect(sc: SimplicialComplex, flows: np.ndarray, keep: str, relative: bool) -> dict:
    q = spectral_dropout(sc, flows, BUDGET, keep, relative=relative)
    tuned, uniform = (expected_distances(sc, flows, p) for p in (q, BUDGET))
    ratios = {k: getattr(tuned, k).sum() / getattr(uniform, k).sum() for k in KINDS}
    each = getattr(tuned, keep) / getattr(uniform, keep)
    return ratios | {"median": np.median(each), "worst": each.max()}


def main() -> None:
    walks = two_hole_trajectories()
    case = {"method": "dense equation 42", "keep": "harmonic"}
    record("dropout_speed", case, partial(dense_speed, walks))
    for keep in KINDS:
        case = {"method": "spectral_dropout", "keep": keep}
        record("dropout_speed", case, partial(our_speed, walks, keep))

    drifters = ocean_drifters(Path(os.environ["BTCL_DATA"], "ocean", "dataBuoys.jld2"))
    noise = np.random.default_rng(0).normal(size=(50, walks.complex.n_edges))
    for name, sc, flows in [
        ("trajectories", walks.complex, walks.flows),
        ("drifters", drifters.complex, drifters.flows),
        ("Gaussian flows", walks.complex, noise),
    ]:
        for keep, relative in [("harmonic", False), *((kind, True) for kind in KINDS)]:
            case = {"data": name, "keep": keep, "relative": relative}
            record("dropout_effect", case, partial(effect, sc, flows, keep, relative))


if __name__ == "__main__":
    main()
