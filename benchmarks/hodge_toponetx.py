"""TopoNetX's side of hodge.py: build one complex and decompose one flow."""

import json
import sys
import time

import numpy as np
import toponetx as tnx
from toponetx.algorithms.exterior_calculus import ExteriorCalculusOperators

case = np.load(sys.argv[1])
triangles, flow = case["triangles"].tolist(), case["flow"]

start = time.process_time()
sc = tnx.SimplicialComplex(triangles)
built = time.process_time()
operators = ExteriorCalculusOperators(sc, metric=None)
parts = operators.hodge_decomposition(1, flow, solver=sys.argv[2])
done = time.process_time()

# Both libraries sort the edges and point them from the lower node to the higher.
difference = np.abs(np.array(parts) - case["parts"]).max()
row = {"edges": len(flow), "seconds": done - start, "build_seconds": built - start}
print(json.dumps(row | {"difference": difference}))
