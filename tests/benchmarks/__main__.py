"""Benchmarks: `python packaging/dev.py bench [PART] [--only TEXT] [--most N]`."""

import argparse
import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "part",
        nargs="?",
        choices=["algorithms", "columns", "graphs", "selection", "window", "tools"],
        help="default: all",
    )
    parser.add_argument("--only", default="", metavar="TEXT", help="only the rows whose names hold this text")
    parser.add_argument("--most", type=int, default=1_000_000, metavar="N", help="leave out larger inputs")
    options = parser.parse_args()
    agreed = True
    if options.part in (None, "columns"):
        from tests.benchmarks import columns

        agreed &= columns.report(options.only, options.most)
    if options.part in (None, "graphs"):
        from tests.benchmarks import graphs

        graphs.report(options.only, options.most)
    if options.part in (None, "selection"):
        from tests.benchmarks import selection

        agreed &= selection.report(options.only, options.most)
    if options.part in (None, "algorithms"):
        from tests.benchmarks import algorithms, medoids

        agreed &= algorithms.report(options.only, options.most)
        agreed &= medoids.report(options.only, options.most)
    if options.part in (None, "window"):
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        from tests.benchmarks import window

        window.report(options.only, options.most)
    if options.part in (None, "tools"):
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        from tests.benchmarks import tools

        tools.report(options.only, options.most)
    return 0 if agreed else 1


if __name__ == "__main__":
    raise SystemExit(main())
