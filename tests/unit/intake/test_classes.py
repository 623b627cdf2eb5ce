"""Classes as folders, zips and the platforms' exports: the right student gets the right files."""

import pickle
import unicodedata
import zipfile

import pytest

from logitlab.errors import UsageError
from logitlab.intake import Layout, fetch, list_class, single_entry
from tests.helpers.files import write, zipped
from tests.helpers.intake import HALF, NOTEBOOK, SCRIPT, TWICE, WRONG_HALF, code, parse_upload, paths, read_submission

PACKINGS = {
    "folder": dict,
    "zip": zipped,
    "wrapped zip": lambda files: zipped({"__MACOSX/._a": "", **{f"all/{n}": c for n, c in files.items()}}),
}


@pytest.fixture(params=PACKINGS)
def listed(request, tmp_path):
    return lambda files, **said: list_class(write(tmp_path / "c", PACKINGS[request.param](files)), Layout(**said))


def rows(entries, *fields):
    return [tuple(getattr(entry, field) for field in ("id", *fields)) for entry in entries]


def work(entries):
    return {entry.id: code(read_submission(entry)) for entry in entries}


def test_a_plain_class(listed):
    files = {
        **{"john.smith.py": SCRIPT, "bo.PY.txt": SCRIPT, "cy.zip": zipped({"a.ipynb": NOTEBOOK})},
        **{"di.v2/src/a.py": SCRIPT, unicodedata.normalize("NFD", "João.ipynb"): NOTEBOOK},
        **{"only.py.bak": SCRIPT, "john.smith.py~": "", ".DS_Store": "", "Thumbs.db": "", ".git/a": ""},
    }
    entries = listed(files)
    assert work(entries) == dict.fromkeys(["João", "bo", "cy", "di.v2", "john.smith", "only"], code(SCRIPT))
    assert {entry.platform for entry in entries} == {""}


def test_entries_that_would_share_an_id_each_keep_a_row(tmp_path):
    names = ["ana.py", "Ana.py", "ana.ipynb", "ana/a.py", "é.py", "e\u0301.py", "bob.py"]
    entries = list_class(write(tmp_path / "c.zip", zipped({n: f"n = {i}\n{HALF}" for i, n in enumerate(names)})))
    assert len({entry.id.casefold() for entry in entries}) == len(names)
    assert sorted(lines[0] for lines in work(entries).values()) == [f"n = {i}" for i in range(len(names))]
    assert [entry.id for entry in entries if not read_submission(entry).notes] == ["bob"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp850", "cp1252"])
def test_accents_in_a_zip_without_the_utf8_flag(tmp_path, encoding):
    raw = "João Müller".encode(encoding)
    data = zipped({"#" * len(raw) + ".py": SCRIPT}).replace(b"#" * len(raw), raw)
    assert work(list_class(write(tmp_path / "c.zip", data))) == {"João Müller": code(SCRIPT)}


def test_a_lone_folder_on_disk_is_one_student(tmp_path):
    assert rows(list_class(write(tmp_path, {"ana/a.py": HALF, "ana/b.py": TWICE}))) == [("ana",)]


def test_canvas(listed):
    entries = listed(
        {
            "doejane_LATE_4021_99_lab.py": WRONG_HALF,
            "doejane_LATE_4021_100_lab-1.py": HALF,
            "doejane_LATE_4021_98_my_util 2.py": TWICE,
            "joão_7_501_1_lab.zip": zipped({"a.py": SCRIPT}),
            "team_1_4033_98200_lab.py": SCRIPT,
            "roe_4050_text.html": "<html>see email</html>",
            "LATE_anon_aB3x9_777_lab.py": SCRIPT,
            "by email.py": SCRIPT,
        }
    )
    assert rows(entries, "name", "late", "platform") == [
        ("4021", "doejane", True, "canvas"),
        ("4033", "team_1", False, "canvas"),
        ("4050", "roe", False, "canvas"),
        ("7", "joão", False, "canvas"),
        ("aB3x9", "", True, "canvas"),
        ("by email", "", False, ""),
    ]
    assert paths(read_submission(entries[0])) == ["lab-1.py", "earlier-1/lab.py", "my_util 2.py"]
    assert "web page" in read_submission(entries[2]).notes[0]
    assert work(entries)["7"] == code(SCRIPT)


def test_canvas_uploads_with_one_name_are_both_kept_newest_first(listed):
    entries = listed({"doe_401_9_lab.py": WRONG_HALF, "doe_401_10_lab.py": HALF})
    assert work(entries) == {"401": code(HALF + WRONG_HALF)}


def test_an_export_alone_in_a_folder_is_not_one_student(tmp_path):
    export = zipped({"doe_401_900_a.py": HALF, "roe_402_901_a.py": TWICE})
    assert rows(list_class(write(tmp_path, {"submissions.zip": export}))) == [("401",), ("402",)]


@pytest.mark.parametrize(
    "names",
    [
        ("ana_2024_1_lab", "bob_2024_1_lab"),
        ("hw_1_7731_ana", "hw_1_7732_bo"),
        ("cs_229_1_ana", "cs_229_1_bo"),
    ],
)
def test_plain_names_that_look_like_canvas_are_not_joined(listed, names):
    assert [entry.id for entry in listed({f"{name}.py": SCRIPT for name in names})] == list(names)


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle(listed, joint):
    entries = listed(
        {
            f"Zoë O'Neil_317_assignsubmission_file{joint}a_1.py": HALF,
            f"Zoë O'Neil_317_assignsubmission_file{joint}b.py": TWICE,
            f"Zoë O'Neil_317_assignsubmission_onlinetext{joint}onlinetext.html": "<p>Hello</p>",
            f"Zoë O'Neil_318_assignsubmission_file{joint}lab.zip": zipped({"a.py": SCRIPT}),
        }
    )
    assert rows(entries, "name", "platform") == [(id_, "Zoë O'Neil", "moodle") for id_ in ("317", "318")]
    assert paths(read_submission(entries[0])) == ["a_1.py", "b.py"]
    assert work(entries)["318"] == code(SCRIPT)


GRADESCOPE = """---
submission_2:
  :submitters:
  - {":name": "Ana Sá", ":sid": 00123}
  - :name: Bo
    :sid:
    :email: bo@example.edu
  :created_at: 2025-03-02 10:00:00.500000000 -08:00
submission_1:
  :submitters:
  - {":name": "Ana Sá", ":sid": '00123'}
  :created_at: 2025-03-01 10:00:00.000000000 Z
submission_3:
  :submitters: []
  :created_at: 2025-03-01 10:00:00.000000000 Z
"""


def test_gradescope(listed):
    files = {
        "submission_metadata.yml": GRADESCOPE,
        "submission_1/a.py": WRONG_HALF,
        "submission_2/a.py": HALF,
    }
    entries = listed({f"assignment_9_export/{name}": content for name, content in files.items()})
    assert rows(entries, "name", "submitted_at", "platform") == [
        ("00123", "Ana Sá", "2025-03-02T10:00:00.500000-08:00", "gradescope"),
        ("bo@example.edu", "Bo", "2025-03-02T10:00:00.500000-08:00", "gradescope"),
        ("submission_3", "", "2025-03-01T10:00:00+00:00", "gradescope"),
    ]
    assert list(work(entries).values()) == [code(HALF), code(HALF), []]


NBGRADER = {
    "ana/ps1/a.py": HALF,
    "ana/ps1/timestamp.txt": "2025-03-01 14:58:23.948203 UTC\n",
    "bo.b/ps1/a.py": TWICE,
    "bo.b/ps1/timestamp.txt": "2025-03-01 14:58:23 America/Los_Angeles",
    "cy/ps1/a.py": SCRIPT,
    "cy/ps1/timestamp.txt": "soon",
}


def test_nbgrader(listed):
    assert rows(listed(NBGRADER), "submitted_at", "platform") == [
        ("ana", "2025-03-01T14:58:23.948203+00:00", "nbgrader"),
        ("bo.b", "2025-03-01T14:58:23-08:00", "nbgrader"),
        ("cy", None, "nbgrader"),
    ]


@pytest.mark.parametrize("named", ["submitted", "."])
def test_nbgrader_with_several_assignments_needs_one_named(tmp_path, named):
    files = {"ana/ps1/a.py": HALF, "ana/ps2/a.py": TWICE, "bo/ps1/a.py": HALF}
    path = write(tmp_path, {"submitted": files, "nbgrader_config.py": "", "source/ps1/a.py": ""}) / named
    with pytest.raises(UsageError, match=r"ps1, ps2.*--assignment"):
        list_class(path)
    with pytest.raises(UsageError, match="nobody handed in ps3"):
        list_class(path, Layout(assignment="ps3"))
    assert work(list_class(path, Layout(assignment="ps2"))) == {"ana": code(TWICE)}


def test_one_students_files_do_not_change_how_the_class_is_read(listed):
    entries = listed({"ana/x/timestamp.txt": "", "ana/y/timestamp.txt": "", "bo/z/a.py": HALF})
    assert rows(entries, "platform") == [("ana", ""), ("bo", "")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("absent", None, "does not exist"),
        pytest.param("a" * 300, None, "cannot be read", id="too long a name"),
        ("ana.py", SCRIPT, "is one file"),
        ("class.zip", zipped({"a.py": SCRIPT})[:-30], "damaged or cut off"),
        ("class", {".DS_Store": ""}, "no submissions"),
        ("export", {"submission_metadata.yml": "a: ["}, "damaged"),
        ("export", {"submission_metadata.yml": "a: b"}, "not laid out"),
    ],
)
def test_a_class_that_cannot_be_read_gets_one_line(tmp_path, name, content, cause):
    with pytest.raises(UsageError, match=cause):
        list_class(tmp_path / name if content is None else write(tmp_path / name, content))


def test_an_assignment_is_refused_for_a_plain_class(listed):
    with pytest.raises(UsageError, match="--assignment is for an nbgrader"):
        listed({"ana.py": HALF, "bo.py": HALF}, assignment="ps1")


def test_an_entry_travels_alone_and_needs_no_second_look_at_the_index(tmp_path):
    path = write(tmp_path / "c.zip", zipped({f"s{n}/a.py": SCRIPT for n in range(3000)}))
    sent = pickle.dumps(list_class(path)[1500])
    with zipfile.ZipFile(path) as archive:
        path.write_bytes(path.read_bytes()[: archive.start_dir])
    upload = pickle.dumps(fetch(pickle.loads(sent)))
    path.unlink()
    assert len(sent) < 2000
    assert code(parse_upload(pickle.loads(upload))) == code(SCRIPT)


def test_the_digest_follows_names_and_bytes_but_not_packing(tmp_path):
    def digest(name, content):
        return fetch(single_entry(write(tmp_path / name, content))).digest

    files = {"a.py": HALF, "d.csv": "1"}
    assert digest("a", files) == digest("b.zip", zipped({**files, ".DS_Store": "x"}))
    others = [files, {**files, "d.csv": "2"}, {"b.py": HALF, "d.csv": "1"}]
    assert len({digest(str(n), content) for n, content in enumerate(others)}) == 3
