"""`cluster-explorer run`: a lab without a window."""

import json
import sys
import time
from collections.abc import Sequence
from typing import Any

from explorer.app.options import Parser, add_data_options, add_lab_options, document_for
from explorer.core.agreement import adjusted_rand_index
from explorer.io.sources import open_source
from explorer.labs import LAB_TITLES, lab_named
from explorer.model.words import counted, listed, number


def print_json(answer: dict[str, Any]) -> None:
    print(json.dumps(answer, allow_nan=False, default=lambda array: array.tolist()))


def run(arguments: Sequence[str]) -> int:
    name = arguments[0] if arguments and not arguments[0].startswith("-") else None
    about = lab_named(name).about if name else "Run a lab without a window. Name one to see its options"
    parser = Parser("cluster-explorer run", f"{about}.")
    parser.add_argument("lab", metavar="LAB", help=", ".join(LAB_TITLES))
    parser.add_argument("source", metavar="SOURCE", help="a table, or example:NAME")
    parser.add_argument("--json", action="store_true", help="print the whole result as one JSON object")
    add_data_options(parser)
    if name:
        add_lab_options(parser, name)
    options = parser.parse_args(arguments)
    if name is None:
        parser.error("the lab must come first")

    document = document_for(open_source(options.source), name, options)
    lab, data = lab_named(name), document.data
    began = time.perf_counter()
    scene = lab.scene(document)
    seconds = time.perf_counter() - began
    answer: dict[str, Any] = {"n": len(data), "skipped": data.skipped, "columns": data.columns, "seconds": seconds}
    if data.classes is not None and (labels := lab.labels(scene)) is not None:
        answer["ari"] = adjusted_rand_index(labels, data.classes)
    if data.skipped:
        print(f"{counted(data.skipped, 'row')} skipped for a missing value.", file=sys.stderr)
    if options.json:
        print_json(answer | lab.report(scene))
        return 0
    columns = f" in {listed(data.columns)}" if data.columns else ""
    print(f"{LAB_TITLES[name]} on {data.table.title}: {counted(len(data), 'point')}{columns}")
    print(lab.summary(scene))
    if "ari" in answer:
        print(f"Adjusted Rand index against {data.truth}: {number(answer['ari'], 3)}")
    return 0
