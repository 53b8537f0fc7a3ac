"""Accuracy, speed and memory of the Hodge decomposition.

    python benchmarks/hodge.py [PYTHON_WITH_TOPONETX]

TopoNetX needs Python 3.12, so it runs in the interpreter that is named. Its
default solver, cg, also needs SciPy below 1.14.
"""

import json
import subprocess
import sys
from functools import partial
from itertools import combinations, product
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx
import numpy as np
import scipy.sparse as sp
from harness import isolated, record, seconds
from scipy.sparse.linalg import splu
from scipy.spatial import Delaunay, KDTree

from bayes_topo_cl.complex.hodge import SimplicialComplex


def mesh(n_points: int) -> np.ndarray:
    """The triangles of a random square map with two round holes."""
    points = np.random.default_rng(0).random((n_points, 2))
    triangles = Delaunay(points).simplices
    centres = points[triangles].mean(axis=1)
    outside = [np.hypot(*(centres - hole).T) > 0.1 for hole in (0.3, 0.7)]
    kept = triangles[outside[0] & outside[1]]
    return np.unique(kept, return_inverse=True)[1]


def torus(n: int) -> SimplicialComplex:
    i, j = np.mgrid[:n, :n].reshape(2, -1)
    a, b, c, d = ((i + p) % n * n + (j + q) % n for p in (0, 1) for q in (0, 1))
    return SimplicialComplex.from_triangles(np.r_[np.c_[a, b, d], np.c_[a, c, d]])


def cliques(graph: nx.Graph) -> SimplicialComplex:
    return SimplicialComplex.from_networkx(graph, "cliques")


def roads(n_points: int) -> SimplicialComplex:
    """A triangulation with 45% of its edges removed: many holes, several pieces."""
    rng = np.random.default_rng(0)
    edges = SimplicialComplex.from_points(rng.random((n_points, 2))).edge_nodes
    return SimplicialComplex(edges[rng.random(len(edges)) < 0.55], "cliques")


def point_cloud(n_points: int) -> SimplicialComplex:
    """The clique complex of the 8 nearest neighbours of points in a cube."""
    points = np.random.default_rng(0).random((n_points, 3))
    nearest = KDTree(points).query(points, 9)[1][:, 1:]
    pairs = np.c_[np.repeat(np.arange(n_points), 8), nearest.ravel()]
    return SimplicialComplex(np.unique(np.sort(pairs), axis=0), "cliques")


def social(n_nodes: int) -> SimplicialComplex:
    return cliques(nx.powerlaw_cluster_graph(n_nodes, 8, 0.7, seed=0))


AWKWARD = {
    "one triangle": lambda: SimplicialComplex.from_triangles([(2, 0, 1)]),
    "tree": lambda: cliques(nx.random_labeled_tree(300, seed=0)),
    "no triangles": lambda: cliques(nx.grid_2d_graph(20, 20)),
    "no holes": lambda: SimplicialComplex.from_points(
        np.random.default_rng(0).random((300, 2))
    ),
    "two holes": lambda: SimplicialComplex.from_triangles(mesh(400)),
    "several pieces": lambda: cliques(nx.random_geometric_graph(300, 0.06, seed=0)),
    "hollow tetrahedron": lambda: SimplicialComplex.from_triangles(
        combinations(range(4), 3)
    ),
    "torus": lambda: torus(15),
    "complete graph": lambda: cliques(nx.complete_graph(25)),
    "random cliques": lambda: cliques(nx.gnp_random_graph(120, 0.2, seed=0)),
    "social graph": lambda: social(300),
    "road network": lambda: roads(3200),
}
LARGE = {
    "road network": partial(roads, 60_000),
    "torus": partial(torus, 180),
    "point cloud in 3D": partial(point_cloud, 20_000),
    "complete graph": lambda: cliques(nx.complete_graph(200)),
    "social graph": partial(social, 10_000),
}


def random_flows(n_flows: int, n_edges: int) -> np.ndarray:
    return np.random.default_rng(0).normal(size=(n_flows, n_edges))


def sizes(sc: SimplicialComplex) -> dict:
    return {"edges": sc.n_edges, "triangles": sc.n_triangles, "betti": sc.betti()}


def against_pseudoinverses(name: str) -> dict:
    sc = AWKWARD[name]()
    x = random_flows(10, sc.n_edges)
    parts, expected = sc.decompose(x), []
    for A in sc.B1.T, sc.B2:
        inverse = np.linalg.pinv((A.T @ A).toarray(), 1e-10, hermitian=True)
        expected.append((A @ (inverse @ (A.T @ x.T))).T)
    expected.append(x - sum(expected))
    found = [parts.gradient, parts.curl, parts.harmonic]
    return sizes(sc) | {"error": np.abs(np.subtract(found, expected)).max()}


def with_library(triangles: np.ndarray, flows: np.ndarray) -> tuple:
    parts = SimplicialComplex.from_triangles(triangles).decompose(flows)
    return parts.gradient, parts.curl, parts.harmonic


def with_splu(triangles: np.ndarray, flows: np.ndarray) -> tuple:
    """Vectorised NumPy and SciPy with default options, for a connected flat mesh."""
    a, b, c = np.sort(triangles).T.astype(np.int64)
    n, t = triangles.max() + 1, len(triangles)
    keys, sides = np.unique(np.r_[a * n + b, b * n + c, a * n + c], return_inverse=True)
    m = len(keys)
    ends = np.r_[keys // n, keys % n], np.tile(np.arange(m), 2)
    B1 = sp.csr_array((np.repeat([-1.0, 1], m), ends))[1:]
    B2 = sp.csr_array((np.repeat([1.0, 1, -1], t), (sides, np.tile(np.arange(t), 3))))
    gradient = (B1.T @ splu((B1 @ B1.T).tocsc()).solve(B1 @ flows.T)).T
    curl = (B2 @ splu((B2.T @ B2).tocsc()).solve(B2.T @ flows.T)).T
    return gradient, curl, flows - gradient - curl


METHODS = {"bayes_topo_cl": with_library, "SciPy splu": with_splu}


def timed(method: str, n_points: int, n_flows: int) -> dict:
    triangles = mesh(n_points)
    n_edges = SimplicialComplex.from_triangles(triangles).n_edges
    work = partial(METHODS[method], triangles, random_flows(n_flows, n_edges))
    repeats = 1 if n_edges > 500_000 else 3
    return {"edges": n_edges, "seconds": seconds(work, repeats, warm_up=0)}


def timed_apart(*case: object) -> dict:
    result, peak = isolated(timed, *case)
    return result | {"peak_gb": peak}


def with_toponetx(python: str, solver: str, n_points: int) -> dict:
    triangles = mesh(n_points)
    flow = random_flows(1, SimplicialComplex.from_triangles(triangles).n_edges)[0]
    with TemporaryDirectory() as folder:
        case = Path(folder, "case.npz")
        np.savez(
            case, triangles=triangles, flow=flow, parts=with_library(triangles, flow)
        )
        script = Path(__file__).with_name("hodge_toponetx.py")
        return json.loads(subprocess.check_output([python, script, case, solver]))


def other_shape(name: str) -> dict:
    sc = LARGE[name]()
    x, rebuild = (
        random_flows(1, sc.n_edges),
        partial(type(sc), sc.edge_nodes, "cliques"),
    )
    first = seconds(lambda: rebuild().decompose(x), 1, warm_up=0)
    harmonic = sc.decompose(x).harmonic
    residual = np.abs(np.c_[harmonic @ sc.B1.T, harmonic @ sc.B2]).max()
    again = seconds(lambda: sc.decompose(x), 1, warm_up=0)
    return sizes(sc) | {"first": first, "again": again, "residual": residual}


def main() -> None:
    small = mesh(300)
    x = random_flows(2, SimplicialComplex.from_triangles(small).n_edges)
    np.testing.assert_allclose(with_splu(small, x), with_library(small, x), atol=1e-9)
    for name in AWKWARD:
        record("hodge_accuracy", {"case": name}, partial(against_pseudoinverses, name))
    for n_points, n_flows in (1100, 100), (107_000, 1), (107_000, 100), (357_000, 10):
        for method in METHODS:
            case = {"method": method, "points": n_points, "flows": n_flows}
            record("hodge_speed", case, partial(timed_apart, *case.values()))
    for name in LARGE:
        record("hodge_shapes", {"case": name}, partial(other_shape, name))
    for python, solver in product(sys.argv[1:], ["spsolve", "cg"]):
        case = {"method": f"TopoNetX {solver}", "points": 107_000, "flows": 1}
        record("hodge_speed", case, partial(with_toponetx, python, solver, 107_000))


if __name__ == "__main__":
    main()
