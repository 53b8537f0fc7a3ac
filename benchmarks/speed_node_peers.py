"""ProNE's and Cleora's side of speed.py, each at its defaults but for ProNE's width.

    python speed_node_peers.py ProNE|Cleora EDGES.npy EMBEDDING.npy

The time runs from an array of links, each listed once, to the embedding. It leaves out
the imports, and a first call on a small graph, in which Numba compiles.
"""

import json
import sys
import time

import numpy as np
from scipy import sparse


def prone(edges):
    from nodevectors import ProNE

    both = np.hstack([edges, edges[::-1]])
    return ProNE(128).fit_transform(sparse.csr_matrix((np.ones(both.shape[1]), both)))


def cleora(edges):
    from pycleora import SparseMatrix, embed

    lines = (f"{source} {target}" for source, target in edges.T.tolist())
    graph = SparseMatrix.from_iterator(lines, "complex::reflexive::node")
    return embed(graph)[np.argsort(np.array(graph.entity_ids, int))]


if __name__ == "__main__":
    name, edges, out = sys.argv[1:]
    method, edges = {"ProNE": prone, "Cleora": cleora}[name], np.load(edges)
    method(np.array(np.triu_indices(130, 1)))
    start, cpu = time.perf_counter(), time.process_time()
    z = method(edges)
    times = {"seconds": time.perf_counter() - start, "cpu": time.process_time() - cpu}
    np.save(out, z)
    print(json.dumps(times))
