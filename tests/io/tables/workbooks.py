"""The least that makes an .xlsx or .ods file. sheets: for each name, rows of numbers, words and None.

merges: the first row, last row and column of each merged cell, from 0.
"""

import zipfile
from xml.sax.saxutils import escape

_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_OPEN = "urn:oasis:names:tc:opendocument:xmlns"


def _zipped(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return path


def _links(targets, kind):
    links = "".join(f'<Relationship Id="r{n}" Type="{_LINKS}/{kind}" Target="{t}"/>' for n, t in enumerate(targets))
    return (
        f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{links}</Relationships>'
    )


def _xlsx_cell(value, place):
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return "" if value is None else f'<c r="{place}"><v>{value}</v></c>'


def write_xlsx(path, sheets, far_cell=None, merges=()):
    """far_cell: the address of one more cell, such as XFD1048576."""
    listed = "".join(f'<sheet name="{name}" sheetId="{n + 1}" r:id="r{n}"/>' for n, name in enumerate(sheets))
    parts = {
        "_rels/.rels": _links(["xl/workbook.xml"], "officeDocument"),
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_LINKS}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": _links([f"worksheets/{n}.xml" for n in range(len(sheets))], "worksheet"),
    }
    for n, rows in enumerate(sheets.values()):
        cells = "".join(
            f'<row r="{line}">' + "".join(_xlsx_cell(v, f"{chr(65 + c)}{line}") for c, v in enumerate(row)) + "</row>"
            for line, row in enumerate(rows, 1)
        )
        cells += f"<row>{_xlsx_cell(1, far_cell)}</row>" if far_cell else ""
        merged = "".join(f'<mergeCell ref="{chr(65 + c)}{a + 1}:{chr(65 + c)}{b + 1}"/>' for a, b, c in merges)
        body = f"<sheetData>{cells}</sheetData><mergeCells>{merged}</mergeCells>"
        parts[f"xl/worksheets/{n}.xml"] = f'<worksheet xmlns="{_MAIN}">{body}</worksheet>'
    return _zipped(path, parts)


def _ods_cell(value):
    if isinstance(value, str):
        return f'<table:table-cell office:value-type="string"><text:p>{escape(value)}</text:p></table:table-cell>'
    typed = "" if value is None else f' office:value-type="float" office:value="{value}"'
    return f"<table:table-cell{typed}/>"


def _ods_row(row, line, merges):
    cells = list(map(_ods_cell, row or [None]))
    for first, last, column in merges:
        if first == line:
            cells[column] = cells[column].replace(" ", f' table:number-rows-spanned="{last - first + 1}" ', 1)
        elif first < line <= last:
            cells[column] = "<table:covered-table-cell/>"
    return f"<table:table-row>{''.join(cells)}</table:table-row>"


def write_ods(path, sheets, merges=()):
    tables = "".join(
        f'<table:table table:name="{name}">'
        + "".join(_ods_row(row, line, merges) for line, row in enumerate(rows))
        + "</table:table>"
        for name, rows in sheets.items()
    )
    spaces = " ".join(f'xmlns:{name}="{_OPEN}:{name}:1.0"' for name in ("office", "table", "text"))
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": f'<manifest:manifest xmlns:manifest="{_OPEN}:manifest:1.0"/>',
        "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
    }
    return _zipped(path, parts)
