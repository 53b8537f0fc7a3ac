"""The other side of speed.py: each job as it is done without this library.

    python speed_peers.py FUNCTION ARGUMENT...

Each function imports only what it needs, since some are timed as whole processes, and
some run in an environment of their own.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

type File = str | Path
REPEATS = 3


def quickest(
    work: Callable[..., object], fresh: Callable[[], Any] | None = None
) -> float:
    """The least of three runs, or of as many as start within three seconds.

    `fresh` makes an argument for each run, so that none finds the last one's work cached.
    """
    times: list[float] = []
    while len(times) < REPEATS and sum(times) < 3:
        given = [fresh()] if fresh else []
        start = time.perf_counter()
        work(*given)
        times.append(time.perf_counter() - start)
    return min(times)


def read_edges(path: File) -> tuple[np.ndarray, pd.Index]:
    """Number the ids, and merge repeated links."""
    table = pd.read_csv(path)
    codes, ids = pd.concat([table["source"], table["target"]]).factorize()
    links = pd.DataFrame(np.sort(codes.reshape(2, -1), axis=0).T).drop_duplicates()
    return links.to_numpy().T, ids


def read_flows(path: File) -> pd.DataFrame:
    """Net flows, a column for each sample."""
    rows = pd.read_csv(path)
    rows["value"] *= np.sign(rows["target"] - rows["source"])
    rows[["source", "target"]] = np.sort(rows[["source", "target"]])
    return rows.groupby(["source", "target", "sample"])["value"].sum().unstack(-1, 0)


def read_tracks(path: File) -> pd.Series:
    """How often each track steps from one H3 cell to another, of a size that is given."""
    from h3.api.basic_int import latlng_to_cell

    rows = pd.read_csv(path, parse_dates=["time"]).sort_values(["track", "time"])
    points = rows[["lat", "lon"]].to_numpy().tolist()
    rows["cell"] = [latlng_to_cell(lat, lon, 6) for lat, lon in points]
    rows["before"] = rows.groupby("track")["cell"].shift(fill_value=0)
    return rows.value_counts(["track", "before", "cell"], sort=False)


def read_graphs(edges: File, nodes: File) -> list[Any]:
    import torch
    from torch_geometric.data import Data

    links, kinds = pd.read_csv(edges), pd.read_csv(nodes)
    x = torch.tensor(pd.get_dummies(kinds["kind"], dtype="float32").to_numpy())
    ends = torch.tensor(links[["source", "target"]].to_numpy().T)
    members, rows = kinds.groupby("graph").indices, links.groupby("graph").indices
    both = (torch.cat([ends[:, at], ends[:, at].flip(0)], 1) for at in rows.values())
    return list(map(Data, (x[at] for at in members.values()), both, strict=True))


def decompose(B1: Any, B2: Any, flows: np.ndarray) -> list[np.ndarray]:
    """The gradient and the curl, by SuperLU with a small ridge."""
    from scipy.sparse.linalg import splu

    def projected(A: Any) -> np.ndarray:
        gram = A.T @ A + 1e-9 * sparse.eye_array(A.shape[1])
        return (A @ splu(gram.tocsc()).solve(A.T @ flows.T)).T

    return [projected(A) for A in (B1.T, B2) if A.shape[1]]


def morgan_counts(smiles: Any) -> sparse.csr_matrix:
    from rdkit.Chem import MolFromSmiles
    from rdkit.Chem.rdFingerprintGenerator import GetMorganGenerator

    count = GetMorganGenerator(radius=2, fpSize=2048).GetCountFingerprintAsNumPy
    return sparse.csr_matrix(np.float32([count(MolFromSmiles(s)) for s in smiles]))


def prone(links: np.ndarray) -> np.ndarray:
    """At the width of its paper, and otherwise at its defaults."""
    from nodevectors import ProNE

    both = np.hstack([links, links[::-1]])
    return ProNE(128).fit_transform(sparse.csr_matrix((np.ones(both.shape[1]), both)))


def cleora(links: np.ndarray) -> np.ndarray:
    from pycleora import SparseMatrix, embed

    lines = (f"{source} {target}" for source, target in links.T.tolist())
    graph = SparseMatrix.from_iterator(lines, "complex::reflexive::node")
    return embed(graph)[np.argsort(np.array(graph.entity_ids, int))]


def time_embedding(name: str, links: File, out: File) -> None:
    """The imports and Numba's compilation fall to a first call, on a small graph."""
    method, given = {"ProNE": prone, "Cleora": cleora}[name], np.load(links)
    method(np.array(np.triu_indices(130, 1)))
    found: dict[str, np.ndarray] = {}
    print(quickest(lambda: found.update(z=method(given))))
    np.save(out, found["z"])


def time_grakel(edges: File, nodes: File, labels: File) -> None:
    from grakel import WeisfeilerLehman
    from sklearn.svm import SVC

    links, kinds, y = pd.read_csv(edges), pd.read_csv(nodes), np.load(labels)
    pairs = links.groupby("graph")[["source", "target"]]
    graphs = [
        [
            {(a, b) for p in ends.to_numpy().tolist() for a, b in (p, p[::-1])},
            dict(enumerate(kind)),
        ]
        for (_, ends), (_, kind) in zip(
            pairs, kinds.groupby("graph")["kind"], strict=True
        )
    ]

    def classify() -> np.ndarray:
        kernel = WeisfeilerLehman(n_iter=3, normalize=True)
        svm = SVC(kernel="precomputed").fit(kernel.fit_transform(graphs[: len(y)]), y)
        return svm.predict(kernel.transform(graphs[len(y) :]))

    print(quickest(classify))


def _write_answers(z: np.ndarray, ids: Any, out: File) -> None:
    """Embeddings, groups and neighbours: three of the tables that a command writes."""
    from sklearn.cluster import KMeans
    from sklearn.neighbors import NearestNeighbors

    groups = KMeans(5, random_state=0).fit_predict(z)
    nearest = NearestNeighbors(n_neighbors=10).fit(z).kneighbors()[1]
    for name, rows in {"embeddings": z, "groups": groups, "nearest": nearest}.items():
        pd.DataFrame(rows, ids).to_csv(f"{out}-{name}.csv")


def _reduced(counts: Any) -> np.ndarray:
    from sklearn.decomposition import TruncatedSVD

    return TruncatedSVD(64, random_state=0).fit_transform(counts)


def nodes_script(path: File, out: File) -> None:
    links, ids = read_edges(path)
    _write_answers(prone(links), ids, out)


def flows_script(path: File, out: File) -> None:
    import networkx as nx

    flow = read_flows(path).iloc[:, 0]
    graph = nx.Graph(edges := flow.index.tolist())
    place = {edge: k for k, edge in enumerate(edges)}
    corners = map(sorted, nx.all_triangles(graph))
    sides = [(place[a, b], place[b, c], place[a, c]) for a, b, c in corners]
    entries = np.ravel(sides), np.arange(len(sides)).repeat(3)
    signs = np.tile([1.0, 1, -1], len(sides))
    B2 = sparse.csr_array((signs, entries), (len(edges), len(sides)))
    B1 = nx.incidence_matrix(graph, edgelist=edges, oriented=True)
    gradient, curl = decompose(B1, B2, flow.to_numpy())
    parts = {"gradient": gradient, "curl": curl, "harmonic": flow - gradient - curl}
    flow.to_frame("flow").assign(**parts).to_csv(f"{out}-hodge.csv")


def tracks_script(path: File, out: File) -> None:
    steps = read_tracks(path)
    (track, ids), (step, _) = (
        steps.index.droplevel(levels).factorize() for levels in ([1, 2], 0)
    )
    counts = sparse.csr_array((steps.to_numpy(float), (track, step)))
    _write_answers(_reduced(counts), ids, out)


def molecules_script(path: File, out: File) -> None:
    smiles = pd.read_csv(path)["smiles"]
    _write_answers(_reduced(morgan_counts(smiles)), smiles, out)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
