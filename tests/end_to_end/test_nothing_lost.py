"""An interrupted run resumes, unchanged work is not graded again, and marks do not depend on the run."""

import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.helpers.commands import command, grade, graded_students, launch, logitlab
from tests.helpers.courses import odds_course, tiny_course
from tests.helpers.files import write
from tests.helpers.results import column, statuses, students_in
from tests.helpers.work import SIGMOID_BODY, SLOW, THREE, script, with_sigmoid

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses POSIX signals and limits")

CLASS = {f"s{i:02}.py": SLOW if i % 3 else with_sigmoid(f"return z + {i}") for i in range(12)}
# Its feedback differs each time that it is graded.
STAMPED = with_sigmoid("import time; raise ValueError(time.time_ns())")


def line(folder):
    return "grade", folder / "class", "--out", folder / "out", "--only", THREE


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    grade(folder, CLASS, "--jobs", 1)
    return (folder / "out" / "results.json").read_bytes()


def start(folder, **options):
    """Start grading, and return once some students are done."""
    write(folder / "class", CLASS)
    process = subprocess.Popen(command(*line(folder)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **options)
    journal = folder / "out" / ".journal.jsonl"
    while process.poll() is None and not (journal.exists() and journal.read_text().count("\n") >= 2):
        time.sleep(0.01)
    assert process.poll() is None
    return process


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_nothing_behind_and_resumes(tmp_path, unbroken, stop):
    (scratch := tmp_path / "tmp").mkdir()
    with start(tmp_path, env=os.environ | {"TMPDIR": str(scratch)}, start_new_session=True) as process:
        children = psutil.Process(process.pid).children(recursive=True)
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
        assert b"Traceback" not in process.stderr.read()
    alive = psutil.wait_procs(children, timeout=10)[1]
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    assert list(scratch.iterdir()) == [] and not (tmp_path / "out" / "results.json").exists()
    (half_written := tmp_path / "out" / ".0123abcd.partial").touch()
    assert logitlab(*line(tmp_path)).returncode == 0 and not half_written.exists()
    assert (tmp_path / "out" / "results.json").read_bytes() == unbroken


def test_a_stopped_first_run_is_remembered_and_its_students_are_missed(tmp_path):
    with start(tmp_path) as process:
        process.kill()
    out, roster = tmp_path / "out", write(tmp_path, {"roster.csv": "id\nlate\ns11\n"}) / "roster.csv"
    write(out, {"decisions.yaml": "no submission: zero"})
    late = logitlab("grade", write(tmp_path / "late", {"late.py": script()}), "--out", out, "--roster", roster)
    assert students_in(out)["late"]["max_score"] == 4 and column(out, "final") == {"late": "4", "s11": ""}
    assert all("A run was stopped before it recorded s0" in each.stdout for each in (late, logitlab("report", out)))
    assert "was stopped" not in logitlab(*line(tmp_path)).stdout and len(students_in(out)) == 13


def test_drawing_a_bank_leaves_nothing_behind(tmp_path):
    (scratch := tmp_path / "tmp").mkdir()
    options = "--course", tiny_course(tmp_path / "course"), "--seed", 1
    grade(tmp_path, {"ana.py": script()}, *options, via=launch, cwd=scratch, env=os.environ | {"TMPDIR": str(scratch)})
    assert list(scratch.iterdir()) == []


def test_a_full_disk_stops_the_run_and_it_resumes(tmp_path, unbroken):
    import resource

    write(tmp_path / "class", CLASS)
    full = launch(*line(tmp_path), preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)))
    assert full.returncode == 2 and "The same command resumes" in full.stderr
    assert logitlab(*line(tmp_path)).returncode == 0
    assert (tmp_path / "out" / "results.json").read_bytes() == unbroken


def test_a_killed_worker_changes_no_mark(tmp_path, unbroken):
    with start(tmp_path) as process:
        next(child for child in psutil.Process(process.pid).children() if child.children()).kill()
    assert process.returncode == 0 and (tmp_path / "out" / "results.json").read_bytes() == unbroken


def test_a_second_run_into_the_same_folder_is_refused(tmp_path, unbroken):
    with start(tmp_path) as process:
        process.send_signal(signal.SIGSTOP)
        second = logitlab(*line(tmp_path))
        process.send_signal(signal.SIGCONT)
    assert second.returncode == 2 and "Another run" in second.stderr
    assert (tmp_path / "out" / "results.json").read_bytes() == unbroken


def test_marks_are_the_same_in_any_order_and_on_a_busy_machine(tmp_path, unbroken):
    """More jobs than cores, with a limit that the answers would pass if waiting for a core counted."""
    busy = with_sigmoid(
        f"import time\nend = time.process_time() + 0.006\nwhile time.process_time() < end: 0\n{SIGMOID_BODY}"
    )
    files = {f"{99 - i}.py": text for i, text in enumerate(CLASS.values())} | {f"{i}.py": busy for i in range(10, 18)}
    course = odds_course(tmp_path / "course", "[limits]\nseconds = 0.9")
    one_core = {min(os.sched_getaffinity(0))}
    students = graded_students(
        tmp_path,
        files,
        "--jobs",
        8,
        "--course",
        course,
        via=launch,
        preexec_fn=lambda: os.sched_setaffinity(0, one_core),
    )
    for i, student in enumerate(json.loads(unbroken)["students"]):
        assert students[str(99 - i)]["exercises"] == student["exercises"]
    assert {students[str(i)]["score"] for i in range(10, 18)} == {4}


def test_only_what_changed_is_graded_again(tmp_path):
    course = tiny_course(tmp_path / "course")

    def stamps(files, *options):
        students = graded_students(tmp_path, files, "--course", course, *options)
        return [students[name]["exercises"]["sigmoid"]["feedback"] for name in ("ana", "ben")]

    first = stamps({"ana.py": STAMPED, "ben.py": STAMPED, "cy.py": script()})
    assert stamps({}) == first
    (tmp_path / "class" / "cy.py").unlink()
    edited = stamps({"ben.py": STAMPED + "# edited"}, "--remove-others")
    assert edited[0] == first[0] and edited[1] != first[1] and "cy" not in students_in(tmp_path / "out")
    (course / "course.toml").write_text("[limits]\nseconds = 9")
    other_course = stamps({})
    assert set(other_course).isdisjoint(edited)
    assert set(stamps({}, "--seed", 1)).isdisjoint(other_course)


def test_a_file_that_was_not_opened_is_no_zero(tmp_path):
    files = {"pdf.pdf": "%PDF-1.4", "slides/lab.py": "", "inside/notes.txt": "", "part/lab.py": script(sigmoid="")}
    folder, work = write(tmp_path / "class", files), write(tmp_path, {"work.py": script()}) / "work.py"
    for link in ("link.py", "inside/lab.py", "part/more.py", "slides/report.pdf"):
        (folder / link).symlink_to(work)
    run = logitlab("grade", folder, "--out", tmp_path / "out", "--only", THREE)
    students = {id: list(statuses(student).values()) for id, student in students_in(tmp_path / "out").items()}
    assert run.returncode == 3 and "is a link" in run.stdout
    assert students["link"] == students["inside"] == ["ungraded"] * 3
    assert students["part"] == ["ungraded", "passed", "passed"]
    assert students["pdf"] == students["slides"] == ["missing"] * 3


def test_a_data_file_that_was_left_out_is_no_zero(tmp_path):
    work = with_sigmoid(f"open('big.csv').close()\n{SIGMOID_BODY}").replace("p / (1 - p)", "p")
    folder = write(tmp_path / "class", {"ana/lab.py": work, "ana/big.csv": "1" * 21 * 2**20})
    assert logitlab("grade", folder, "--out", tmp_path / "out", "--only", THREE).returncode == 3
    assert list(statuses(students_in(tmp_path / "out")["ana"]).values()) == ["ungraded", "failed", "passed"]
