"""Each lab's limits on the command line. Those of reading a file are in io/tables/test_limits.py."""

import json
import subprocess
import sys

import numpy as np
import pytest

# The work that is refused would need gigabytes or minutes. One process takes every request, to start only once.
CAPPED = """
import contextlib, io, json, mmap, resource, sys
from pathlib import Path
from explorer.cli.main import main
used = int(Path("/proc/self/statm").read_text().split()[0]) * mmap.PAGESIZE
resource.setrlimit(resource.RLIMIT_AS, (used + 500_000_000,) * 2)
for request in json.loads(sys.argv[1]):
    with contextlib.redirect_stderr(io.StringIO()) as said:
        status = main(request)
    print(json.dumps([status, said.getvalue()]), flush=True)
"""

# The lab and its options, the table's rows and columns, and the limit that the refusal names.
PAST_A_LIMIT = {
    "kmeans": ((2_000_001, 2), "2,000,000"),
    "em": ((2_000_001, 2), "2,000,000"),
    "kmeans --k 101": ((200, 2), "100"),
    "em --k 101": ((200, 2), "100"),
    "linkage --method single": ((1_000_001, 2), "1,000,000"),
    "linkage --method ward": ((1_000_001, 2), "1,000,000"),
    "linkage --method single --metric manhattan": ((100_001, 2), "100,000"),
    "linkage --method single --columns 1,2,3": ((100_001, 3), "100,000"),
    "linkage --method ward --columns 1,2,3": ((100_001, 3), "20,000"),
    "linkage --method complete": ((20_001, 2), "20,000"),
    "linkage --method average": ((20_001, 2), "20,000"),
    "linkage --method centroid": ((20_001, 2), "20,000"),
    "linkage --method median": ((2_001, 2), "2,000"),
    "linkage --transform rank": ((2_001, 2), "2,000"),
    "axioms": ((20_001, 2), "300"),
    "dbscan": ((100_001, 2), "100,000"),
    "em --all-columns": ((20, 5_000), "1,000"),
    "features --target 3": ((100_001, 3), "100,000"),
    "features --target 1": ((50, 202), "200"),
    "features --target 1 --search exhaustive": ((50, 18), "16"),
    "features --target 1 --relevance": ((50, 18), "16"),
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder, requests = tmp_path_factory.mktemp("limits"), []
    for command, (shape, _) in PAST_A_LIMIT.items():
        if not (path := folder / f"{shape}.npy").exists():
            np.save(path, np.random.default_rng(0).integers(1, 9, shape, np.int8))
        lab, *options = command.split()
        requests.append(["run", lab, str(path), *options])
    done = subprocess.run([sys.executable, "-c", CAPPED, json.dumps(requests)], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, b"")
    return dict(zip(PAST_A_LIMIT, map(json.loads, done.stdout.splitlines()), strict=True))


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory the Linux way")
@pytest.mark.parametrize("command", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_under_a_memory_cap(outcomes, command):
    status, said = outcomes[command]
    assert status == 2
    assert f" {PAST_A_LIMIT[command][1]}" in said and len(said.splitlines()) == 1
