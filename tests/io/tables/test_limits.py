"""Input past a limit is refused before it can fill the memory, and long work can be stopped."""

import subprocess
import sys
import zipfile

import numpy as np
import pytest

from explorer.core.progress import Cancelled, watcher
from explorer.io.tables.ambiguity import AmbiguousTable
from explorer.io.tables.reader import read_table
from tests.io.tables.workbooks import write_xlsx

CAPPED = """
import resource, sys
from pathlib import Path
from explorer.core.errors import InputError
from explorer.io.tables.reader import read_table
used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 150_000_000,) * 2)
for name in sys.argv[1:]:
    try:
        read_table(Path(name))
        print("opened")
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory the Linux way")
def test_limits_hold_under_a_memory_cap(tmp_path):
    (tmp_path / "long").write_text("1,2\n" * 2_100_000)
    (tmp_path / "one more").write_text("1\n" * 2_000_001)
    (tmp_path / "wide").write_text(("1," * 25_000 + "1\n") * 3)
    (tmp_path / "one line").write_text("1," * 3_000_000)
    with (tmp_path / "large").open("wb") as file:
        file.truncate(500_000_001)
    with zipfile.ZipFile(tmp_path / "packed", "w") as archive:
        archive.writestr("xl/workbook.xml", "")
        archive.infolist()[0].file_size = 600_000_000
    write_xlsx(tmp_path / "sparse", {"S": [["x"], [1]]}, far_cell="XFD1048576")
    np.save(tmp_path / "array.npy", np.zeros((2_000_001, 1), np.int8))
    limits = {
        "long": "2,000,000", "one more": "2,000,000", "array.npy": "2,000,000", "wide": "25,000",
        "one line": "25,000", "large": "500 MB", "packed": "500 MB", "sparse": "500 MB",
    }  # fmt: skip
    done = subprocess.run([sys.executable, "-c", CAPPED, *(tmp_path / name for name in limits)], capture_output=True)
    assert done.returncode == 0, done.stderr
    for message, limit in zip(done.stdout.decode().splitlines(), limits.values(), strict=True):
        assert "limit" in message and limit in message


def test_too_many_rows_can_be_opened_as_a_seeded_sample(tmp_path, monkeypatch):
    for module in ("limits", "builder"):
        monkeypatch.setattr(f"explorer.io.tables.{module}.MOST_ROWS", 2000)
    path = tmp_path / "long.csv"
    path.write_text("x,k\n" + "".join(f"{n},k{n % 2}\n" for n in range(30_000)))
    with pytest.raises(AmbiguousTable) as raised:
        read_table(path)
    first, again = (raised.value.choices["Open a sample"]() for _ in range(2))
    x = first["x"].values
    assert 1995 <= len(x) <= 2000 and (np.diff(x) > 0).all() and abs(x.mean() - 15_000) < 600
    assert [first["k"].text(row) for row in range(len(x))] == [f"k{n % 2:.0f}" for n in x]
    assert "sample" in first.title and np.array_equal(x, again["x"].values)


def test_reading_reports_progress_and_can_be_cancelled(read):
    shares = []

    def watch(share):
        shares.extend([] if share is None else [share])
        if share and share > 0.5:
            raise Cancelled

    token = watcher.set(watch)
    try:
        with pytest.raises(Cancelled):
            read("1.5,2.5\n" * 100_000)
    finally:
        watcher.reset(token)
    assert len(shares) > 2 and shares == sorted(shares) and shares[-1] < 0.8
