"""`SCL().fit_transform` on small and large inputs.

python benchmarks/flow_speed.py
"""

import harness
import numpy as np
import scipy.sparse as sp

import bayes_topo_cl as btcl
from bayes_topo_cl.sources.flows import holed_map

CASES = {
    "mesh, dense flows": (400, 400),
    "large mesh, dense flows": (33_000, 100),
    "no triangles, sparse flows": (3000, 5000),
}


def measure(name):
    n_points, n_flows = CASES[name]
    sc, rng = holed_map(n_points), np.random.default_rng(0)
    btcl.SCL(btcl.SimplicialComplex([(0, 1)]), epochs=1).fit([[1.0]])
    if "sparse" in name:
        sc = btcl.SimplicialComplex(sc.edges)
        flows = sp.random_array((n_flows, sc.n_edges), density=0.005, rng=rng)
    else:
        flows = rng.normal(size=(n_flows, sc.n_edges))
    seconds = harness.seconds(lambda: btcl.SCL(sc).fit_transform(flows), 1, 0)
    sizes = {"edges": sc.n_edges, "holes": sc.betti()[1], "flows": n_flows}
    return sizes | {"seconds": seconds}


if __name__ == "__main__":
    for name in CASES:

        def run(name=name):
            result, peak = harness.isolated(measure, name)
            return result | {"peak_gb": peak}

        harness.record("flow_speed", {"input": name}, run)
