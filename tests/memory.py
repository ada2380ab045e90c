"""How much memory this process holds."""

import mmap
from pathlib import Path


def megabytes_in_use():
    """0 where the system has no /proc."""
    counts = Path("/proc/self/statm")
    return int(counts.read_text().split()[1]) * mmap.PAGESIZE // 10**6 if counts.exists() else 0
