"""Classes whose layout is easy to mistake: nobody is joined or split without a word."""

import pytest

from logitlab.errors import UsageError
from logitlab.intake import Layout, list_class
from tests.helpers.files import write, zipped
from tests.helpers.intake import HALF, SCRIPT, TWICE, WRONG_HALF, code, read_submission

PEOPLE = ["ana", "ben", "cy", "di", "eve", "flo"]
LOOK_ALIKES = {
    "section and date": [f"lab1_{i % 2 + 1}_2023100{i + 1}_{name}" for i, name in enumerate(PEOPLE)],
    "one section": [f"lab1_1_2023100{i + 1}_{name}" for i, name in enumerate(PEOPLE)],
    "course and number": [f"cs229_101_4821{i}_{name}" for i, name in enumerate(PEOPLE)],
    "year and number": [f"stats_2024_4821{i}_{name}" for i, name in enumerate(PEOPLE[:3])],
    "days": [f"{['mon_1', 'tue_2'][i % 2]}_4821{i}_{name}" for i, name in enumerate(PEOPLE)],
    "numbers alone": [f"{['mon_1', 'tue_2'][i % 2]}_4821{i}_lab" for i in range(6)],
    "teams": [f"team_{101 + i // 2}_4821{i}_{name}" for i, name in enumerate(PEOPLE)],
    "alone": ["lab1_1_20231001_ana"],
}
FOUR = [f"doejane_4021_9811{i}_{name}" for i, name in enumerate(["odds", "loss", "fitting", "utils"])]
WORK = {"odds.py": HALF, "loss.py": TWICE, "data/rows.csv": "1,2"}
DOWNLOADS = {
    "canvas": ("doejane_4021_98113_lab", "roe_4022_98114_lab.py", ["4021", "4022"]),
    "moodle": ("Jane Doe_317_assignsubmission_file_lab", "Roe_318_assignsubmission_file_lab.py", ["317", "318"]),
}


def scripts(folder, names, **said):
    return list_class(write(folder, {f"{name}.py": SCRIPT for name in names}), Layout(**said))


def ids(entries):
    return [entry.id for entry in entries]


def doubts(entries):
    return " ".join(entry.doubt for entry in entries).strip()


@pytest.mark.parametrize("names", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_plain_names_with_numbers_stay_apart_and_the_doubt_is_named(tmp_path, names):
    entries = scripts(tmp_path, names)
    assert ids(entries) == sorted(names) and "--layout canvas" in doubts(entries)
    settled = scripts(tmp_path, names, name="plain")
    assert ids(settled) == sorted(names) and not doubts(settled)
    assert {entry.platform for entry in scripts(tmp_path, names, name="canvas")} == {"canvas"}


def test_one_student_with_four_files(tmp_path):
    [entry] = scripts(tmp_path, FOUR)
    assert (entry.id, len(entry.parts)) == ("4021", 4) and "--layout plain" in entry.doubt
    for said in ({"name": "canvas"}, {"canvas_users": {"4021"}}):
        assert [(entry.id, entry.doubt) for entry in scripts(tmp_path, FOUR, **said)] == [("4021", "")]


@pytest.mark.parametrize(
    ("names", "count"),
    [
        ([name.replace("_4021", "_LATE_4021") for name in FOUR], 1),
        ([*FOUR, "roe_4022_98120_lab"], 2),
        ([f"group{n}_402{n}_98{n}{len(unit)}_{unit}" for n in range(3) for unit in ("odds", "fitting")], 3),
        (["liwei_4021_981_lab", "liwei_4022_982_lab", "roe_4023_983_a", "roe_4023_984_b"], 3),
        (["ana_7_11_lab"], 1),
    ],
    ids=["late", "with a classmate", "groups", "namesakes", "a small site"],
)
def test_real_downloads_raise_no_doubt(tmp_path, names, count):
    entries = scripts(tmp_path, names)
    assert [(entry.platform, entry.doubt) for entry in entries] == [("canvas", "")] * count


@pytest.mark.parametrize("platform", DOWNLOADS)
@pytest.mark.parametrize("how", ["beside", "in its place", "loose", "a second time", "edited"])
def test_a_students_zip_unpacked_in_the_download(tmp_path, platform, how):
    name, classmate, expected = DOWNLOADS[platform]
    packed = {f"{name}.zip": zipped(WORK)}
    files = {
        "beside": packed | {name: WORK},
        "in its place": {name: WORK},
        "loose": packed | WORK,
        "a second time": packed | {name: WORK, f"{name} 2": WORK},
        "edited": packed | {name: WORK | {"notes.txt": "Seen"}},
    }[how]
    entries = list_class(write(tmp_path, files | {classmate: SCRIPT}))
    assert ids(entries) == expected and not doubts(entries)
    assert set(code(read_submission(entries[0]))) == set(code(HALF + TWICE))


def test_other_work_under_a_name_that_a_zip_holds_keeps_its_row(tmp_path):
    files = {"doejane_4021_98113_lab.zip": zipped(WORK), "odds.py": WRONG_HALF}
    assert ids(list_class(write(tmp_path, files))) == ["4021", "odds"]


@pytest.mark.parametrize("platform", DOWNLOADS)
@pytest.mark.parametrize("how", ["loose", "in a folder", "not at all"])
def test_the_download_itself_lies_in_the_class(tmp_path, platform, how):
    name, classmate, expected = DOWNLOADS[platform]
    download, mended = ({f"{name}.py": text, classmate: SCRIPT} for text in (WRONG_HALF, HALF))
    beside = {"loose": mended, "in a folder": {"submissions": mended}, "not at all": {}}[how]
    entries = list_class(write(tmp_path, {"submissions.zip": zipped(download), "cy.py": SCRIPT} | beside))
    assert ids(entries) == [*expected, "cy"]
    assert code(read_submission(entries[0])) == code(HALF if beside else WRONG_HALF)


def test_a_copy_of_a_moodle_folder_is_the_same_student(tmp_path):
    folder = "Jane Doe_317_assignsubmission_file"
    assert ids(list_class(write(tmp_path, {folder: WORK, f"{folder} (1)": WORK}))) == ["317"]


def test_a_plain_class_with_a_zip_unpacked(tmp_path):
    files = {"ana.zip": zipped(WORK), "ana": WORK, "bo.zip": zipped({"bo/a.py": HALF}), "bo/a.py": HALF}
    assert [(entry.id, entry.notes) for entry in list_class(write(tmp_path, files))] == [("ana", ()), ("bo", ())]
    assert "odds.py is graded as a student, but came out of a zip" in doubts(list_class(write(tmp_path, WORK)))


def test_one_students_zip_does_not_make_a_plain_class_a_download(tmp_path):
    theirs = zipped({"doe_401_900_a.py": HALF, "roe_402_901_a.py": TWICE})
    write(tmp_path, {"gus.zip": theirs})
    entries = scripts(tmp_path, PEOPLE)
    assert ids(entries) == [*PEOPLE, "gus"] and doubts(entries).startswith("gus.zip is graded as one student")


def test_a_download_among_more_plain_files_is_in_doubt(tmp_path):
    assert "--layout canvas" in doubts(scripts(tmp_path, [*PEOPLE, *FOUR]))
    assert ids(scripts(tmp_path, [], name="canvas")) == ["4021", *PEOPLE]


@pytest.mark.parametrize("name", ["canvas", "moodle", "gradescope", "nbgrader"])
def test_a_layout_that_does_not_fit_is_refused_unless_it_is_only_remembered(tmp_path, name):
    with pytest.raises(UsageError, match=f"--layout {name} does not fit"):
        scripts(tmp_path, PEOPLE, name=name)
    assert ids(scripts(tmp_path, PEOPLE, name=name, assignment="ps1", binding=False)) == PEOPLE


def test_nbgrader_without_timestamps_can_be_named(tmp_path):
    entries = scripts(tmp_path, ["ana/ps1/a", "bo/ps1/a"], name="nbgrader")
    assert [(entry.id, entry.platform) for entry in entries] == [("ana", "nbgrader"), ("bo", "nbgrader")]
