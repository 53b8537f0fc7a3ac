"""The whole of `btcl nodes --parquet --no-answers`, on every core, up to ten million nodes.

    python benchmarks/command_scale.py [NODES...]

Ten million nodes need 42 GB in the folder for temporary files.
"""

import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import harness
import speed_inputs

from bayes_topo_cl.cli.outputs import write_csv

COMMAND = """
from bayes_topo_cl.cli.main import main
assert main() == 0
print(open("/proc/self/status").read())
"""


def measure(n_nodes: int) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        edges, out = Path(folder, "edges.csv"), Path(folder, "out")
        write_csv(speed_inputs.nodes(n_nodes), edges)
        line = "nodes", edges, "--parquet", "--no-answers", "--out", out
        start = time.perf_counter()
        status = subprocess.check_output(
            [sys.executable, "-c", COMMAND, *line], text=True
        )
        return {
            "edges": 5 * n_nodes,
            "seconds": time.perf_counter() - start,
            "peak_gb": harness.gigabytes(status),
            "written_gb": sum(path.stat().st_size for path in out.iterdir()) / 1e9,
        }


if __name__ == "__main__":
    harness.use_every_core()
    for n_nodes in map(int, sys.argv[1:] or (10**6, 10**7)):
        harness.record("scale_commands", {"nodes": n_nodes}, partial(measure, n_nodes))
