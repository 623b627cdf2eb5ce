"""Builders for the files that students hand in, and views of what intake makes of them."""

import ast
import io
import json
import tarfile
import zipfile

from logitlab.intake import decode, fetch, single_entry
from logitlab.portable.reading.magics import SHELL
from logitlab.portable.reading.model import Upload
from logitlab.portable.reading.parsing import parse

IMPORT = "import math\n"
HALF = 'def half(x):\n    """Halve."""\n    if x:\n        return x / 2\n    return 0\n'
TWICE = 'def twice(x):\n    """Double."""\n    return 2 * x\n'
WRONG_HALF = "def half(x):\n    return x\n"
SCRIPT = f"{IMPORT}\n{HALF}\n{TWICE}"


def cell(source, kind="code", **fields):
    return {"cell_type": kind, "metadata": {}, "source": source.splitlines(keepends=True), **fields}


def notebook(*cells, **fields):
    cells = [cell(c) if isinstance(c, str) else c for c in cells]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, **fields}, indent=1, ensure_ascii=False)


NOTEBOOK = notebook(IMPORT, HALF, TWICE)


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def zipped(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


def tarred(members, compression="gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(as_bytes(content))
            archive.addfile(info, io.BytesIO(as_bytes(content)))
    return buffer.getvalue()


def write(path, content):
    """Write a file, or a folder of files from a dict."""
    if isinstance(content, dict):
        path.mkdir(parents=True, exist_ok=True)
        for name, inner in content.items():
            write(path / name, inner)
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
    return path


def read_submission(entry):
    return parse_upload(fetch(entry))


def read(path, content):
    return read_submission(single_entry(write(path, content)))


def data_in(path):
    return decode(fetch(single_entry(path))).data


def parse_upload(upload):
    return parse(decode(upload))


def parsed(content, name="lab.py"):
    return parse_upload(Upload({name: as_bytes(content)}))


def cells(submission):
    return [cell for file in submission.files for cell in file.cells]


def code(source):
    """The statements of a submission or a text, in one spelling, but for the magics."""
    statements = ast.parse(source).body if isinstance(source, str) else [s for c in cells(source) for s in c.statements]
    return [text for text in map(ast.unparse, statements) if not text.startswith((SHELL, "pass"))]


def broken(submission):
    return [(b.defines, b.error_line) for cell in cells(submission) for b in cell.broken]


def paths(submission):
    return [file.path for file in submission.files]
