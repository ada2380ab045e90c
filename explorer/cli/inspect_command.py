"""`cluster-explorer inspect`: how a table is read."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.cli.options import Parser
from explorer.cli.reading_options import add_reading_options, reading_from
from explorer.cli.run_command import print_json
from explorer.core.arrays import Floats
from explorer.io.sources import open_source
from explorer.model.dissimilarity import looks_like_matrix
from explorer.model.table import Column
from explorer.model.words import counted, listed, number

_FOUND = ("encoding", "separator", "decimal", "header", "sheet")


def _mean(values: Floats) -> float:
    # Scaled by a power of two, which is exact, so that a column of huge values cannot overflow.
    power = np.frexp(np.abs(values).max())[1]
    return float(np.ldexp(np.ldexp(values, -power).mean(), power))


def _facts(column: Column) -> dict[str, Any]:
    known = column.values[~np.isnan(column.values)]
    facts: dict[str, Any] = {"kind": column.kind, "missing": len(column.values) - len(known)}
    if column.kind == "number" and len(known):
        facts |= {"min": known.min(), "max": known.max(), "mean": _mean(known)}
    return facts


def inspect(arguments: Sequence[str]) -> int:
    parser = Parser("cluster-explorer inspect", "Say how a table is read.")
    parser.add_argument("source", metavar="SOURCE", help="a table, or example:NAME")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_reading_options(parser)
    options = parser.parse_args(arguments)
    dataset = open_source(options.source, reading_from(options)).dataset
    table, origin, (x, y, *_) = dataset.table, dataset.table.origin, (*dataset.columns, None, None)
    columns = {column.name: _facts(column) for column in table.columns}
    notes = origin.notes if origin else ()
    if options.json:
        facts = {"rows": len(table), "names": table.names(), "x": x, "y": y, "columns": columns, "notes": notes}
        if origin:
            facts |= {name: getattr(origin.found, name) for name in _FOUND}
            facts["sheets"] = origin.sheets
        print_json(
            facts | {"truth": dataset.truth, "skipped": dataset.skipped, "looks_like_matrix": looks_like_matrix(table)}
        )
        return 0
    print(f"{table.title}: {counted(len(table), 'row')}, {counted(len(columns), 'column')}")
    for sentence in filter(None, (origin and origin.account(), *notes)):
        print(sentence)
    width = min(30, max(map(len, columns)))
    for name, about in columns.items():
        spread = f"  {number(about['min'])} to {number(about['max'])}" if "min" in about else ""
        gaps = f"  ({about['missing']:,} missing)" if about["missing"] else ""
        print(f"  {name:{width}}  {about['kind']:8}{spread}{gaps}".rstrip())
    if dataset.truth:
        print(f"Known classes: {dataset.truth}.")
    if looks_like_matrix(table):
        print("It looks like a distance matrix: use --matrix to cluster it as one.")
    elif dataset.columns:
        skipped = f", which skips {counted(dataset.skipped, 'row')}" if dataset.skipped else ""
        print(f"Clustered by default: {listed(dataset.columns)}{skipped}.")
        if (used := len(dataset.columns)) < (total := len(dataset.all_columns)):
            print(f"That is {used:,} of {total:,} columns: choose others with --columns.")
    return 0
