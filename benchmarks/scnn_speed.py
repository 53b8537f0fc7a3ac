"""One forward and backward pass of an SCNN with three layers of 64 channels.

    python benchmarks/scnn_speed.py ours plain
    python benchmarks/scnn_speed.py topomodelx    # from an environment that has it

TopoModelX holds NumPy below 2, so its environment needs only torch, SciPy and
threadpoolctl beside it, and this repository on PYTHONPATH.
"""

import sys
import warnings
from itertools import pairwise

import harness
import numpy as np
import scipy.sparse as sp
import torch
from scipy.spatial import Delaunay

CHANNELS = 1, 64, 64, 64
CASES = (1000, 100), (130, 100), (10_000, 4)


def mesh(n_points):
    points = np.random.default_rng(0).random((n_points, 2))
    corners = np.sort(Delaunay(points).simplices)
    sides = corners[:, [[0, 1], [1, 2], [0, 2]]].reshape(-1, 2)
    edges, rows = np.unique(sides, axis=0, return_inverse=True)

    def incidence(faces, signs):
        n = faces.size // len(signs)
        columns = np.repeat(np.arange(n), len(signs))
        return sp.csr_array((np.tile(signs, n), (faces.ravel(), columns)))

    return incidence(edges, [-1.0, 1]), incidence(rows, [1.0, 1, -1])


def laplacians(B1, B2):
    def convert(L):
        L = sp.coo_array(L)
        return torch.sparse_coo_tensor(np.array(L.coords), L.data, L.shape).float()

    return [convert(L).coalesce().to_sparse_csr() for L in (B1.T @ B1, B2 @ B2.T)]


def ours(B1, B2, x):
    from bayes_topo_cl.flows.filters import SCNN, factored_laplacians, mean_readout

    network, paths = SCNN(CHANNELS), factored_laplacians(B1, B2)
    return lambda: network(paths, x, mean_readout).square().sum().backward()


def plain_layers(shifts, layers, x):
    """All flows in one sparse product, and one dense product for each layer."""
    z = x.T[:, :, None].contiguous()
    for layer in layers:
        taps = [z]
        for L in shifts:
            once = L @ z.flatten(1)
            taps += [once.view(z.shape), (L @ once).view(z.shape)]
        z = torch.tanh(layer(torch.cat(taps, 2)))
    return z


def plain(B1, B2, x):
    shifts = laplacians(B1, B2)
    layers = [torch.nn.Linear(5 * a, b, bias=False) for a, b in pairwise(CHANNELS)]
    return lambda: plain_layers(shifts, layers, x).mean(0).square().sum().backward()


def topomodelx(B1, B2, x):
    """Its layer takes one flow at a time, and has no tanh of its own."""
    from topomodelx.nn.simplicial.scnn_layer import SCNNLayer

    shifts = laplacians(B1, B2)
    layers = [SCNNLayer(a, b, 2, 2) for a, b in pairwise(CHANNELS)]

    def step():
        for z in x[:, :, None]:
            for layer in layers:
                z = torch.tanh(layer(z, *shifts))
            z.mean(0).square().sum().backward()

    return step


def measure(side, n_points, n_flows):
    warnings.filterwarnings("ignore", "Sparse")
    torch.manual_seed(0)
    B1, B2 = mesh(n_points)
    step = globals()[side](B1, B2, torch.randn(n_flows, B1.shape[1]))
    repeats = (1, 0) if side == "topomodelx" else (3, 1)
    return {"edges": B1.shape[1], "seconds": harness.seconds(step, *repeats)}


if __name__ == "__main__":
    for side in sys.argv[1:]:
        # TopoModelX multiplies by a dense identity: 3.6 GB a layer on the largest mesh.
        for case in CASES[:2] if side == "topomodelx" else CASES:

            def run(side=side, case=case):
                result, peak = harness.isolated(measure, side, *case)
                return result | {"peak_gb": peak}

            key = {"side": side, "points": case[0], "flows": case[1]}
            harness.record("scnn_speed", key, run)
