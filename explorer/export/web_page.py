"""A web page in one file, which needs no network and prints well."""

from base64 import b64encode
from collections.abc import Iterable
from html import escape

from explorer.export.picture import Picture
from explorer.views.theme import NO_ALTERNATES_CSS, THEMES, Theme

# A figure of thousands of marks is smaller, and scrolls better, as an image.
_MOST_SVG_CHARACTERS = 400_000


def _stylesheet(theme: Theme) -> str:
    return f"""
body {{ margin: 2rem auto; padding: 0 1rem; max-width: 56rem; background: {theme.paper}; color: {theme.text};
  font: 16px/1.5 Inter, system-ui, Helvetica, Arial, sans-serif; {NO_ALTERNATES_CSS}; overflow-wrap: anywhere; }}
h1 {{ font-size: 1.7rem; margin: 0; }}
h2 {{ font-size: 1.1rem; margin: 0; }}
p, ul, ol {{ margin: .4rem 0; }}
p[class] {{ white-space: pre-line; }}
section {{ padding: 1rem 0; break-inside: avoid; }}
section + section {{ border-top: 1px solid {theme.line}; }}
img {{ display: block; width: 100%; height: auto; }}
.table {{ overflow-x: auto; margin: .6rem 0; }}
table {{ width: 100%; border-collapse: collapse; font-size: .9rem; overflow-wrap: normal; print-color-adjust: exact; }}
th, td {{ padding: .3rem .5rem; border-bottom: 1px solid {theme.line}; font-weight: normal; white-space: pre-line; }}
.quiet {{ color: {theme.muted}; font-size: .9rem; }}
@page {{ margin: 14mm 20mm; }}
@media print {{ body {{ margin: 0; max-width: none; font-size: 11pt; }} }}
"""


def picture_html(picture: Picture, description: str) -> str:
    """description: for those who cannot see it."""
    svg = picture.svg()
    kind, content = ("svg+xml", svg.encode()) if len(svg) <= _MOST_SVG_CHARACTERS else ("png", picture.png())
    address = f"data:image/{kind};base64,{b64encode(content).decode()}"
    return f'<img alt="{escape(description)}" width="{picture.width}" height="{picture.height}" src="{address}">'


def web_page(title: str, sections: Iterable[Iterable[str]], theme: Theme = THEMES["light"]) -> bytes:
    """sections: of HTML elements. A line parts each from the next, and printing keeps each on one sheet."""
    head = (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{_stylesheet(theme)}</style>\n</head>\n"
        f"<body>\n<h1>{escape(title)}</h1>"
    )
    body = (line for elements in sections for line in ("<section>", *elements, "</section>"))
    # Encoded apart, since copying megabytes of pictures as one string would stall the window.
    # A title that came from a file's name may hold bytes that are no text.
    return b"\n".join(line.encode(errors="replace") for line in (head, *body, "</body>\n</html>\n"))
