"""Formats that are not read, each refused by its name and with the way to convert it."""

from pathlib import Path

from explorer.core.errors import InputError

_PANDAS = 'Convert it to CSV, for example in Python: pandas.read_{}("FILE").to_csv("table.csv", index=False)'
_R_DATA = 'It is an RData file. Convert it to CSV in R: write.csv(get(load("FILE")[1]), "table.csv")'
_R_OBJECT = 'It is an RDS file from R. Convert it to CSV in R: write.csv(readRDS("FILE"), "table.csv")'
_OTHER_PICTURE = "It is a picture of a kind that is not read. Save it as a PNG or JPEG."
_DOCUMENT = "It is {}. If it holds a table, copy that into a spreadsheet and save it as CSV."
_PACKED = "It is compressed. Unpack it, and open the table inside."
# WebP, and the HEIC and AVIF of phones, are named from their ninth byte.
_PICTURE_BRANDS = (b"WEBP", b"heic", b"heix", b"mif1", b"avif")
_COMPRESSED = (b"\x1f\x8b", b"BZh91AY", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!\x1a")
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

# By their first bytes.
_REFUSALS = {
    (b"PAR1\x15", b"PAR1\0"): f"It is a Parquet file. {_PANDAS.format('parquet')}",
    (b"ARROW1\0", b"FEA1\0"): f"It is an Arrow (Feather) file. {_PANDAS.format('feather')}",
    (b"\xff\xff\xff\xff",): "It is an Arrow stream. Convert it to CSV, for example in Python: "
    'pyarrow.ipc.open_stream("FILE").read_pandas().to_csv("table.csv", index=False)',
    (b"RDX2\n", b"RDX3\n", b"RDA2\n", b"RDA3\n"): _R_DATA,
    (b"X\n\0\0\0",): _R_OBJECT,
    (b"$FL2", b"$FL3"): "It is an SPSS file. In SPSS, choose File, Save As, and CSV or Excel as the type.",
    (b"<stata_dta>", b"\x71\x02\x01\0", b"\x72\x02\x01\0", b"\x73\x02\x01\0"): (
        f"It is a Stata file. {_PANDAS.format('stata')}"
    ),
    (bytes(12) + b"\xc2\xea\x81\x60", b"HEADER RECORD*******"): f"It is a SAS file. {_PANDAS.format('sas')}",
    (b"MATLAB 7.3",): "It is a MATLAB 7.3 file. Load it in MATLAB and save it again with the option -v7.",
    (b"\x89HDF",): "It is an HDF5 file. Export its table as CSV from the program that made it.",
    (b"SQLite format 3\0",): "It is an SQLite database. Export one of its tables as CSV.",
    (b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"): _OTHER_PICTURE,
    (b"%PDF-",): _DOCUMENT.format("a PDF document"),
    (b"{\\rtf",): _DOCUMENT.format("a text document"),
    (b"<!DOCTYPE html", b"<!DOCTYPE HTML", b"<!doctype html", b"<html", b"<HTML"): _DOCUMENT.format("a web page"),
    (b"<?xml", b"<svg"): _DOCUMENT.format("an XML file"),
    _COMPRESSED: _PACKED,
}
# These start as workbooks do.
_NO_WORKBOOKS = {
    **dict.fromkeys((".doc", ".docx", ".odt", ".pages"), _DOCUMENT.format("a text document")),
    **dict.fromkeys((".ppt", ".pptx", ".odp", ".key"), _DOCUMENT.format("a presentation")),
    ".zip": _PACKED,
}
# R compresses its files, so only their names tell them apart.
_COMPRESSED_BY_R = {".rdata": _R_DATA, ".rda": _R_DATA, ".rds": _R_OBJECT}


def refuse_foreign(path: Path, start: bytes) -> None:
    refusal = next((refusal for starts, refusal in _REFUSALS.items() if start.startswith(starts)), None)
    if start.startswith(_COMPRESSED):
        refusal = _COMPRESSED_BY_R.get(path.suffix.lower(), refusal)
    if start.startswith(WORKBOOK_SIGNATURES):
        refusal = _NO_WORKBOOKS.get(path.suffix.lower())
    if start.startswith((b"RIFF", b"\0\0\0")) and start[8:12] in _PICTURE_BRANDS:
        refusal = _OTHER_PICTURE
    if refusal:
        raise InputError(refusal.replace('"FILE"', f'"{path.name}"'))
