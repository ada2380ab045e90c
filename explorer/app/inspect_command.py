"""`cluster-explorer inspect`: how a table is read."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.app.options import Parser
from explorer.app.run_command import print_json
from explorer.io.sources import open_source
from explorer.model.table import Column
from explorer.model.words import counted, number


def _facts(column: Column) -> dict[str, Any]:
    known = column.values[~np.isnan(column.values)]
    facts: dict[str, Any] = {"kind": column.kind, "missing": len(column.values) - len(known)}
    if column.kind == "number" and len(known):
        facts |= {"min": known.min(), "max": known.max(), "mean": known.mean()}
    return facts


def inspect(arguments: Sequence[str]) -> int:
    parser = Parser("cluster-explorer inspect", "Say how a table is read.")
    parser.add_argument("source", metavar="SOURCE", help="a table, or example:NAME")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args(arguments)
    dataset = open_source(options.source).dataset
    table, (x, y, *_) = dataset.table, (*dataset.columns, None, None)
    columns = {column.name: _facts(column) for column in table.columns}
    if options.json:
        print_json({"rows": len(table), "names": table.names(), "x": x, "y": y, "columns": columns})
        return 0
    print(f"{table.title}: {counted(len(table), 'row')}")
    for name, facts in columns.items():
        spread = f", {number(facts['min'])} to {number(facts['max'])}" if "min" in facts else ""
        print(f"  {name}: {facts['kind']}{spread}, {facts['missing']:,} missing")
    return 0
