"""`cluster-explorer [SOURCE]`: the window, in a given state."""

from collections.abc import Sequence

from explorer import __version__
from explorer.app.options import Parser, add_data_options, add_lab_options, document_for
from explorer.io.sources import FIRST_EXAMPLE, open_source
from explorer.labs import LAB_TITLES, lab_named

_OTHER_COMMANDS = """\
other commands:
  cluster-explorer run LAB SOURCE      run a lab without a window
  cluster-explorer inspect SOURCE      say how a table is read
"""


def show_window(arguments: Sequence[str]) -> int:
    # The lab decides which options exist, and the source may decide the lab, so these two are read first.
    early = Parser("cluster-explorer", "", add_help=False)
    early.add_argument("--lab")
    asked = early.parse_known_args(arguments)[0].lab
    leading = arguments[0] if arguments and not arguments[0].startswith("-") else None
    opened = open_source(leading) if leading else None
    lab = asked or (opened and opened.lab) or next(iter(LAB_TITLES))

    parser = Parser("cluster-explorer", "Open the window, ready to step.", _OTHER_COMMANDS)
    parser.add_argument("source", metavar="SOURCE", nargs="?", default=FIRST_EXAMPLE, help="a table, or example:NAME")
    parser.add_argument("--lab", metavar="LAB", help=", ".join(LAB_TITLES))
    parser.add_argument("--self-test", action="store_true", help="drive every lab in a real window, and exit")
    parser.add_argument("--version", action="version", version=f"Cluster Explorer {__version__}")
    add_data_options(parser)
    add_lab_options(parser, lab)
    options = parser.parse_args(arguments)
    if options.self_test:
        from explorer.app.self_test import self_test

        return self_test()

    opened = opened or open_source(options.source)
    document = document_for(opened, lab, options)
    lab_named(lab).admit(document.dataset)

    from explorer.app.launch import open_window

    return open_window(document, opened.places)
