"""A script or notebook saved in any ordinary way reads as the clean file does."""

import gzip
import json
import random
import subprocess
import sys
import textwrap
import zipfile

import pytest

from tests.helpers.files import cell, notebook, tarred, write, zipped
from tests.helpers.intake import HALF, IMPORT, NOTEBOOK, SCRIPT, TWICE, WRONG_HALF, code, data_in, parsed, paths, read

ACCENTED = "# Regressão logística: função de ativação\n" + SCRIPT
OLD_CELLS = [{"cell_type": "code", "input": text.splitlines(keepends=True)} for text in (IMPORT, HALF, TWICE)]
BARE_LINES = [{"cell_type": "code", "input": text.splitlines()} for text in (IMPORT, HALF, TWICE)]
ENCODINGS = ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac_roman"]

SAME_AS_CLEAN = {
    **{f"{encoding}.py": ACCENTED.encode(encoding) for encoding in ENCODINGS},
    **{f"{e}.ipynb": notebook(cell("# Função", "markdown"), SCRIPT).encode(e) for e in ENCODINGS},
    "says utf-8.py": ("# -*- coding: utf-8 -*-\n" + ACCENTED).encode("cp1252"),
    "says ascii.py": "# coding: ascii\n" + ACCENTED,
    "says nonsense.py": "# coding: utf-9\n" + ACCENTED,
    "one bad byte.py": b"# caf\xe9\n" + ACCENTED.encode(),
    "crlf.py": SCRIPT.replace("\n", "\r\n"),
    "cr.py": SCRIPT.replace("\n", "\r"),
    "converted twice.py": SCRIPT.replace("\n", "\r\r\n"),
    "cr cells.ipynb": notebook(SCRIPT.replace("\n", "\r")),
    "tabs.py": SCRIPT.replace("    ", "\t"),
    "tab for four.py": SCRIPT.replace("    return 2", "\treturn 2"),
    "tab for eight.py": SCRIPT.replace("        return x", "\treturn x"),
    "no-break spaces.py": SCRIPT.replace(" ", "\xa0"),
    "no-break ansi.py": SCRIPT.replace(" ", "\xa0").encode("cp1252"),
    "zero width.py": SCRIPT.replace("def ", "\u200bdef "),
    "joined with boms.py": "\ufeff".join(["", IMPORT, HALF, TWICE]),
    "padded.py": SCRIPT + "\x1a" + "\0" * 5000,
    "form feeds.py": SCRIPT.replace("\n\n", "\n\f\n"),
    "indented.py": textwrap.indent(SCRIPT, "  "),
    "indented.ipynb": notebook(" " + IMPORT, "# mine\n" + textwrap.indent(HALF, "    "), TWICE),
    "first line indented.ipynb": notebook("    " + SCRIPT),
    "prompts.ipynb": notebook(">>> " + IMPORT, ">>> " + HALF.replace("\n ", "\n...  "), "In [3]: " + TWICE),
    **dict.fromkeys(["a.PY", "a.py.txt", "a.py.py", "a.txt", "no suffix", "a.py (1)", "a.pyw"], SCRIPT),
    **dict.fromkeys(["script.ipynb", "script.json", "script.zip", "script.md", ".hidden.py"], SCRIPT),
    **dict.fromkeys(["b.IPYNB", "b.py", "b.txt", "b.json", "b.ipynb.json", "b", "b.ipynb.txt"], NOTEBOOK),
    "one line.json": json.dumps({"id": 1, **json.loads(NOTEBOOK)}),
    "format 3.ipynb": json.dumps({"metadata": {}, "nbformat": 3, "worksheets": [{"cells": OLD_CELLS}]}),
    "format 2.ipynb": json.dumps({"nbformat": 2, "worksheets": [{"cells": BARE_LINES}]}),
    "one string.ipynb": notebook({"cell_type": "code", "source": SCRIPT}),
    "odd cells.ipynb": notebook({}, None, {"cell_type": [], "source": None}, {"source": [SCRIPT, 3]}),
    "unknown kernel.ipynb": notebook(SCRIPT, metadata={"kernelspec": {"name": "r"}}, nbformat=None),
    "outputs.ipynb": notebook(cell(SCRIPT, outputs=[{"data": {"image/png": "A" * 30_000_000}}])),
    "half an emoji.ipynb": notebook("# @\n" + SCRIPT).replace("@", "\\ud83d"),
    "windows.zip": zipped({"lab\\work.py": SCRIPT}),
    "nested.zip": zipped({"a/inner.zip": zipped({"work.ipynb": NOTEBOOK})}),
    "zip.py": zipped({"work.py": SCRIPT}),
    "bzip2.zip": zipped({"work.py": SCRIPT}, zipfile.ZIP_BZIP2),
    "lzma.zip": zipped({"work.py": SCRIPT}, zipfile.ZIP_LZMA),
    **{f"work.tar.{c}".rstrip("."): tarred({"./lab/work.py": SCRIPT}, c) for c in ("", "gz", "bz2", "xz")},
    "work.py.gz": gzip.compress(SCRIPT.encode()),
}

UNREADABLE = {
    "page.ipynb": ("\n<!DOCTYPE html><html><body>Sign in</body></html>", "web page"),
    "export.html": ("<html><pre>\n" + SCRIPT, "web page"),
    "paper.pdf": (b"%PDF-1.4\n" + SCRIPT.encode(), "PDF"),
    "paper.py": (b"%PDF-1.4\n%%EOF\n", "PDF"),
    "report.docx": (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "office document"),
    "textedit.py": ("{\\rtf1\\ansi\n" + SCRIPT, "rich text"),
    "photo.png": (b"\x89PNG\r\n\x1a\n", "picture"),
    "work.rar": (b"Rar!\x1a\x07\x00", "RAR"),
    "noise.py": (random.Random(0).randbytes(2000), "not text"),
    "cut.ipynb": (NOTEBOOK[: NOTEBOOK.index("twice")], "cut off"),
    "cut late.ipynb": (NOTEBOOK[:-2], "cut off"),
    "cut.zip": (zipped({"work.py": SCRIPT})[:-30], "cut off"),
    "merged.ipynb": (NOTEBOOK.replace(' "nbformat"', '<<<<<<< HEAD\n "nbformat"'), "merge conflict"),
    "edited.ipynb": (NOTEBOOK.replace('"code",', '"code"', 1), "line 5 is not valid JSON"),
    "deep.ipynb": ('{"cells": ' + "[" * 100_000, "nested too deeply"),
    "other json.ipynb": ('{"error": "not found"}', "no cells"),
    "404.ipynb": ("404: Not Found", "neither a notebook nor Python"),
    "empty.ipynb": ("", "empty"),
    "empty.py": ("", "No Python code"),
    "data.csv": ("a,b\n1,2\n", "No Python code was found in data.csv"),
    "empty folder": ({}, "empty"),
    "empty.zip": (zipped({}), "empty"),
}


@pytest.mark.parametrize("name", SAME_AS_CLEAN)
def test_reads_as_the_clean_file(tmp_path, name):
    submission = read(tmp_path / name, SAME_AS_CLEAN[name])
    assert (code(submission), submission.notes) == (code(SCRIPT), [])


@pytest.mark.parametrize(
    ("encoding", "comment"),
    [
        *(("cp1252", word) for word in ("função", "größe", "año", "côté", "média", "µ", "vægt")),
        ("cp1250", "współczynnik uczenia, średni błąd"),
        ("cp1251", "значение функции потерь"),
        ("cp932", "シグモイド 関数 表示 能力"),
        ("gbk", "计算 结果 损失 函数"),
        ("euc_kr", "결과 함수 계산"),
    ],
)
def test_names_in_a_legacy_code_page_stay_valid(encoding, comment):
    word = comment.split()[0]
    submission = parsed(f"# {comment}\n{SCRIPT}def f({word}):\n    return {word}\n".encode(encoding))
    assert (len(code(submission)), submission.notes) == (4, [])


@pytest.mark.parametrize("name", UNREADABLE)
def test_what_cannot_be_read_gets_one_note_with_the_cause_and_the_fix(tmp_path, name):
    content, cause = UNREADABLE[name]
    submission = read(tmp_path / name, content)
    [note] = submission.notes
    assert code(submission) == []
    assert cause in note
    assert "hand " in note.lower() or "Download" in note


def test_an_unreadable_file_costs_only_itself(tmp_path):
    files = {"a.ipynb": NOTEBOOK[:50], "b.py": SCRIPT, "report.pdf": b"%PDF-1.4", "old.zip": b"PK\x03\x04"}
    submission = read(tmp_path, files)
    assert code(submission) == code(SCRIPT)
    assert sorted(note.split()[0] for note in submission.notes) == ["a.ipynb", "old.zip"]


@pytest.mark.parametrize("pack", [dict, zipped, tarred])
def test_litter_is_never_read(tmp_path, pack):
    litter = [
        *(".ipynb_checkpoints/lab-checkpoint.py", "__MACOSX/lab.py", "._lab.py", ".git/hooks/a.py"),
        *("__pycache__/a.py", "lab.py~", "lab.py.bak", ".lab.py.swp", "#lab.py#", "unit/_checks/run.py"),
        *(".venv/a.py", "venv/a.py", "ml/pyvenv.cfg", "ml/bin/a.py", "env/lib/site-packages/a.py"),
        *("conda/conda-meta/history", "conda/Tools/a.py", "pyvenv.cfg", "Scripts/activate_this.py"),
    ]
    submission = read(tmp_path / "ana", pack({"lab.py": SCRIPT, **dict.fromkeys(litter, WRONG_HALF)}))
    assert (paths(submission), data_in(tmp_path / "ana"), submission.notes) == (["lab.py"], {}, [])


def test_other_files_are_data(tmp_path):
    data = {"d/x.csv": b"a\n1\n", "w.npz": zipped({"w.npy": ""}), "README.md": WRONG_HALF.encode()}
    data[".env"] = WRONG_HALF.encode()
    submission = read(tmp_path, {"lab.py": SCRIPT, **data})
    assert (paths(submission), data_in(tmp_path)) == (["lab.py"], data)


def test_the_likeliest_final_work_comes_first(tmp_path):
    order = [
        *("lab_final.py", "lab (10).py", "lab_v2.py", "lab (1).py", "lab.py", "threshold.py", "src/a.py"),
        *("Copy of lab.py", "lab-Copy1.py", "labOld.py", "backup/lab.py", "notes.txt"),
    ]
    assert paths(read(tmp_path, dict.fromkeys(sorted(order), SCRIPT))) == order


@pytest.mark.parametrize("name", ["util.py", "util.PY", "util.py.txt", "util (2).py", "a/util-1.py"])
def test_a_renamed_helper_keeps_its_module_name(name):
    assert parsed(HALF, name).files[0].module == "util"


def test_clean_files_load_no_slow_library_and_print_no_warning(tmp_path):
    write(tmp_path, {"a.py": SCRIPT + 'x = "\\d" is "é"\n', "b.ipynb": notebook("%%time\n" + SCRIPT)})
    program = (
        "import pathlib, sys; from logitlab.intake import *\n"
        "from logitlab.portable.reading.parsing import parse\n"
        "assert all(parse(decode(fetch(e))).files for e in list_class(pathlib.Path(sys.argv[1])))\n"
        "print({'IPython', 'parso', 'nbformat', 'charset_normalizer', 'yaml'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-Walways", "-c", program, tmp_path], capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("set()\n", "")
