"""Files, notebooks and archives."""

import io
import json
import tarfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def as_bytes(content, encoding="utf-8"):
    return content.encode(encoding) if isinstance(content, str) else content


def write(path, content, encoding="utf-8"):
    """Write a file, or a folder of files from a dict."""
    if isinstance(content, dict):
        path.mkdir(parents=True, exist_ok=True)
        for name, inner in content.items():
            write(path / name, inner, encoding)
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content, encoding))
    return path


def contents_of(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def edit(path, old, new):
    """Replace `old`, or append if it is None."""
    text = path.read_text(encoding="utf-8")
    assert old is None or old in text
    write(path, f"{text}\n{new}\n" if old is None else text.replace(old, new))


def cell(source, kind="code", **fields):
    usual = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "metadata": {}, "source": source.splitlines(keepends=True)} | usual | fields


def notebook(*cells, **fields):
    """A cell may be given as its code."""
    cells = [cell(each) if isinstance(each, str) else each for each in cells]
    document = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4} | fields
    return json.dumps(document, indent=1, ensure_ascii=False)


def cell_of(notebook, id):
    return next(each for each in notebook["cells"] if each.get("id") == id)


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
