"""Whatever one student hands in, reading it is bounded and stays within their own folder."""

import ast
import os
import stat
import tracemalloc
import zipfile
from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logitlab.intake import list_class, single_entry
from logitlab.portable.reading import limits
from tests.helpers.files import as_bytes, notebook, tarred, write, zipped
from tests.helpers.intake import HALF, NOTEBOOK, SCRIPT, cells, code, data_in, parsed, paths, read, read_submission

posix = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")


def claiming(size, members):
    """A zip whose index gives every member this size."""
    head, *records = zipped(members).split(b"PK\x01\x02")
    return b"PK\x01\x02".join([head, *(r[:20] + size.to_bytes(4, "little") + r[24:] for r in records)])


PAST_A_LIMIT = {
    "larger than 100 MB": lambda: claiming(limits.FILE_BYTES + 1, {"a.py": " " * 5000}),
    "5,000 files": lambda: zipped({f"{n}.py": "" for n in range(limits.ENTRIES + 1)}),
    "40 deep": lambda: zipped({"a/" * 20_000 + "a.py": SCRIPT}),
    "within each other": lambda: reduce(lambda inner, _: zipped({"a.zip": inner}), range(6), SCRIPT),
    "list of files": lambda: zipped({f"{n}" + "a" * 60_000: "" for n in range(400)}),
    "words and symbols": lambda: zipped({"a.py": "x = [" + "1," * limits.CODE_TOKENS + "]"}),
    "not Python": lambda: zipped({"a.py": "a b\n" * 60_000}),
    "20,000 cells": lambda: zipped({"a.ipynb": notebook(*[{}] * (limits.CELLS + 1))}),
    "brackets": lambda: zipped({"a.ipynb": '{"cells": [' + "[]," * limits.JSON_BRACKETS}),
}


@pytest.mark.parametrize("cause", PAST_A_LIMIT)
def test_a_submission_past_a_limit_is_refused_with_the_cause(tmp_path, cause):
    submission = read(tmp_path, {"good.py": SCRIPT, "more.zip": PAST_A_LIMIT[cause]()})
    [note] = submission.notes
    assert submission.files == []
    assert cause in note


@pytest.mark.parametrize(
    "pack", [tarred, lambda files: zipped(files, zipfile.ZIP_BZIP2), zipped], ids=["tar", "bzip2", "zip"]
)
def test_a_bomb_is_refused_within_fixed_memory(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MB)
    entry = single_entry(write(tmp_path / "bomb", pack({"a.py": b" " * 20 * limits.MB})))
    tracemalloc.start()
    submission = read_submission(entry)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "unpacks to over 1 MB" in submission.notes[0]
    assert peak < 5 * limits.MB


def test_a_member_that_is_larger_than_it_claims_is_damaged(tmp_path):
    assert "damaged" in read(tmp_path / "a.zip", claiming(10, {"a.py": SCRIPT})).notes[0]


def test_a_large_data_set_and_litter_cost_no_marks(tmp_path):
    litter = {f"venv/lib/{n}.py": "" for n in range(limits.ENTRIES + 1)}
    files = {"lab.py": SCRIPT, "big.csv": "1" * (limits.DATA_BYTES + 1), "small.csv": "1", **litter}
    submission = read(tmp_path / "a.zip", zipped(files))
    assert (code(submission), list(data_in(tmp_path / "a.zip"))) == (code(SCRIPT), ["small.csv"])
    assert submission.notes[0].startswith("big.csv was left out")


def test_archive_paths_stay_inside(tmp_path):
    names = ["../../a.py", "/etc/b.py", "C:\\x\\..\\c.py", "d/./../../e.csv"]
    submission = read(tmp_path / "a.zip", zipped(dict.fromkeys(names, HALF)))
    assert sorted([*paths(submission), *data_in(tmp_path / "a.zip")]) == ["a.py", "d/e.csv", "etc/b.py", "x/c.py"]


def test_links_and_passwords_in_a_zip_are_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("link.py", "../bob.py")
        archive.writestr("locked.py", SCRIPT)
        archive.getinfo("link.py").external_attr = stat.S_IFLNK << 16
        archive.getinfo("locked.py").flag_bits |= 1
    submission = read_submission(single_entry(tmp_path / "a.zip"))
    assert submission.files == []
    assert ["link" in submission.notes[0], "password" in submission.notes[1]] == [True, True]


@posix
def test_links_never_leave_the_submission_and_pipes_never_hang(tmp_path):
    write(tmp_path, {"bob/a.py": SCRIPT, "ana/own.py": HALF, "eve": {}})
    links = {"ana/alias.py": "own.py", "cy.py": "bob/a.py", "di": "bob", "eve/a.py": "../bob/a.py"}
    for name, target in {**links, "eve/up": "..", "eve/loop.py": "loop.py", "eve/gone.py": "x"}.items():
        (tmp_path / name).symlink_to(target)
    os.mkfifo(tmp_path / "eve/pipe.py")
    os.mkfifo(tmp_path / "fay.py")
    read = {entry.id: read_submission(entry) for entry in list_class(tmp_path)}
    assert paths(read["ana"]) == ["alias.py", "own.py"]
    assert {id_: (s.files, len(s.notes)) for id_, s in read.items() if id_ not in ("ana", "bob")} == {
        "cy": ([], 1),
        "di": ([], 1),
        "eve": ([], 5),
        "fay": ([], 1),
    }
    assert code(read_submission(single_entry(tmp_path / "cy.py"))) == code(SCRIPT)


def test_a_file_that_vanishes_gets_a_note(tmp_path):
    entry = single_entry(write(tmp_path / "a.py", SCRIPT))
    (tmp_path / "a.py").unlink()
    assert read_submission(entry).notes[0].startswith("a.py could not be read")


MAGICAL = notebook("%%time\n" + SCRIPT, "!ls\nx = %time f(1)", "%%writefile u.py\n" + HALF)
SAMPLES = [
    *((name, as_bytes(text)) for name, text in [("x.py", SCRIPT), ("x.ipynb", NOTEBOOK), ("x.txt", MAGICAL)]),
    ("x.py", SCRIPT.encode("utf-16")),
    ("x.tar", tarred({"a.py": SCRIPT}, "")),
    *(("x.zip", zipped({"a/b.py": SCRIPT, "c.zip": zipped({"d": NOTEBOOK})}, m)) for m in (0, 8, 12, 14)),
]
EDITS = st.lists(st.tuples(st.integers(0, 1000), st.integers(0, 30), st.binary(max_size=8)), max_size=4)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(sample=st.sampled_from(SAMPLES), edits=EDITS, overwrite=st.booleans(), as_zip=st.booleans())
def test_damaged_bytes_never_crash_or_change_another_row(tmp_path_factory, sample, edits, overwrite, as_zip):
    name, data = sample
    for place, length, new in edits:
        start = len(data) * place // 1000
        data = data[:start] + new + data[start + (len(new) if overwrite else length) :]
    files = {"ana.py": SCRIPT, name: data, "zoe/a.ipynb": NOTEBOOK}
    path = write(tmp_path_factory.mktemp("class") / "c", zipped(files) if as_zip else files)
    read = {entry.id: read_submission(entry) for entry in list_class(path)}
    assert list(read) == ["ana", "x", "zoe"]
    assert code(read["x"]) or read["x"].notes
    assert [(code(read[id_]), read[id_].notes) for id_ in ("ana", "zoe")] == [(code(SCRIPT), [])] * 2


FRAGMENTS = [*"()[]'\"\\\t\n:@!%?#\0\f\xa0", '"""', "    ", "def f(x):", "else:", "x = ", "return", "%%time"]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from([*FRAGMENTS, "\n<<<<<<< a\n", "\n>>>>>>> b\n", ">>> "]), max_size=20))
def test_any_text_gives_statements_that_compile_and_lines_that_exist(fragments):
    for cell in cells(parsed(SCRIPT + "x = 1\n" + "".join(fragments))):
        lines = cell.text.count("\n") + 1
        assert [getattr(s, "name", None) for s in cell.statements[:3]] == [None, "half", "twice"]
        assert all(1 <= s.lineno <= s.end_lineno <= lines for s in cell.statements)
        assert all(1 <= b.first_line <= b.error_line <= b.last_line <= lines for b in cell.broken)
        compile(ast.Module(cell.statements, []), "a.py", "exec")
