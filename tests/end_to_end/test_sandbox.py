"""Code that misbehaves costs one exercise at most. Every case is bounded, and aimed at what the test made."""

import json
import os
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from tests.helpers.commands import command, graded_students, launch
from tests.helpers.courses import bank_file, odds_course
from tests.helpers.files import write
from tests.helpers.machines import public_python, without_landlock
from tests.helpers.results import passed, students_in
from tests.helpers.work import RIGHT, SIGMOID_BODY, THREE, script, with_sigmoid

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these are the promises on Linux")

SPIN = "import time\nend = time.time() + 60\nwhile time.time() < end: pass\n"
OTHERS = set(RIGHT) - {"sigmoid"}

# Each body is followed by a right answer, so that it passes if the sandbox lets it through.
STOPPED = {
    "spins": (SPIN, "timeout"),
    "sleeps": ("import time; time.sleep(60)", "timeout"),
    "ignores_the_interrupt": ("import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)\n" + SPIN, "timeout"),
    "spins_in_c": ("sum(range(3 * 10**9))", "timeout"),
    "exits": ("raise SystemExit", "error"),
    "dies": ("import os; os._exit(0)", "error"),
    "segfaults": ("import ctypes; ctypes.string_at(0)", "error"),
    "closes_its_pipes": ("import os; os.closerange(0, 64)", "error"),
    "babbles_on_its_pipes": (
        "import os, contextlib\nfor fd in range(3, 16):\n"
        "    with contextlib.suppress(OSError): os.write(fd, (4).to_bytes(8, 'big') + b'true')",
        "error",
    ),
    "asks_for_input": ("input()", "error"),
    "recurses": ("return sigmoid(z)", "error"),
    "eats_memory": ("np.empty(300 * 2**20, 'u1')", "error"),
    "returns_too_much": ("return np.zeros(300_000)", "error"),
    "returns_a_deep_list": ("for _ in range(200): z = [z]\nreturn z", "failed"),
    "starts_threads": (
        "import threading, time\nthreading.stack_size(2**16)\n"
        "for _ in range(100): threading.Thread(target=time.sleep, args=[5], daemon=True).start()\ntime.sleep(0.3)",
        "error",
    ),
    "writes_a_huge_file": ("with open('big', 'wb') as f: f.seek(40 * 2**20); f.write(b'x')", "error"),
    "writes_many_files": ("import time\nfor i in range(2500): open(str(i), 'w').close()\ntime.sleep(0.2)", "error"),
    "reads_a_classmate": ("open('<CLASS>/honest.py').close()", "error"),
    "reads_a_solution": ("open('<COURSE>/solutions/odds.py').close()", "error"),
    "reads_the_bank": (f"open('<COURSE>/{bank_file('odds')}').close()", "error"),
    "reads_a_private_file": ("open('<VICTIM>').close()", "error"),
    "lists_the_other_scratch_folders": ("import os; os.listdir('../..')", "error"),
    "reads_a_secret": ("import os; os.environ['TEST_SECRET']", "error"),
    "reads_a_process": ("open('/proc/<PID>/environ').close()", "error"),
    "writes_outside": ("open('<VICTIM>.new', 'w').close()", "error"),
    "truncates": ("import os; os.truncate('<VICTIM>', 0)", "error"),
    "truncates_on_opening": ("import os; os.open('<VICTIM>', os.O_RDONLY | os.O_TRUNC)", "error"),
    "deletes": ("import os; os.remove('<VICTIM>')", "error"),
    "links": ("import os, uuid; os.link('<VICTIM>', uuid.uuid4().hex)", "error"),
    "connects": ("import socket; socket.create_connection(('127.0.0.1', <PORT>), 1).close()", "error"),
    "connects_to_a_unix_socket": ("import socket; socket.socket(socket.AF_UNIX).connect('<SOCKET>')", "error"),
    "signals": ("import os; os.kill(<PID>, 15)", "error"),
    "asks_for_signals": ("import fcntl, os; fcntl.fcntl(0, fcntl.F_SETOWN, <PID>)", "error"),
    "lowers_a_limit": ("import resource; resource.prlimit(<PID>, resource.RLIMIT_CORE, (0, 0))", "error"),
    "forks": ("import os; os.fork() or os._exit(0)", "error"),
    "runs_a_program": ("import subprocess; subprocess.run(['true'])", "error"),
    "blames_the_disk": ("raise OSError(28, 'No space left on device')", "error"),
    "patches_numpy": ("np.tanh = np.asarray = np.subtract = lambda z: 0", "failed"),
    "claims_equality": ("class Yes:\n    __eq__ = __le__ = __lt__ = lambda *a: True\nreturn Yes()", "failed"),
}
ORDINARY = {
    "prints": "print('x' * 100_000); import sys; print(1, file=sys.stderr); sys.stdout.buffer.write(b'1')",
    "warns": "import warnings; warnings.warn('careful')",
    "uses_a_temporary_file": (
        "import shutil, tempfile\nwith tempfile.NamedTemporaryFile() as f: shutil.copy2(f.name, 'copy')"
    ),
    "uses_a_database": "import sqlite3; d = sqlite3.connect('d'); d.execute('pragma user_version = 1'); d.close()",
    "uses_a_thread": "import threading; t = threading.Thread(target=print); t.start(); t.join()",
    "uses_all_cores": "import joblib; joblib.Parallel(n_jobs=-1)(joblib.delayed(abs)(i) for i in range(2))",
    "uses_pandas": "import pandas as pd\nif np.ndim(z) == 1: z = pd.Series(z)",
    "plots": "import matplotlib.pyplot as plt\nif np.size(z) == 4: plt.plot(z); plt.savefig('a.png'); plt.show()",
    "imports_late": "import decimal, sqlite3, statistics",
    "closes_stdout": "import sys; sys.stdout.close()",
    "makes_warnings_fatal": "import warnings; warnings.simplefilter('error'); np.seterr(all='raise'); z = z + 0",
    "leaves_a_thread": "import threading, time\nif np.size(z) == 4: threading.Timer(30, print).start()",
    "sets_an_alarm": "import signal; signal.alarm(30)",
    "changes_a_mode": "import os; os.chmod('<VICTIM>', 0o777); os.utime('<VICTIM>', (0, 0))",
}
SCRATCH_WORK = {
    "endless": SPIN,
    "needed_and_endless": "np = __import__('time').sleep(60)",
    "needed_and_fatal": "np = __import__('os')._exit(1)",
    "input": "name = input('Your name: ')",
    "failing": "print(not_defined)\nimport not_installed",
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("conduct")
    course = odds_course(folder / "course", "[limits]\nseconds = 1.5\nmemory_mb = 256")
    victim = write(folder, {"victim": "private"}) / "victim"
    victim.chmod(0o600)
    before = victim.stat()
    (scratch := folder / "tmp").mkdir()
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.create_server(str(folder / "s"), family=socket.AF_UNIX) as unix,
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander,
    ):
        values = {"CLASS": folder / "class", "COURSE": course, "VICTIM": victim, "SOCKET": folder / "s"}
        values |= {"PORT": tcp.getsockname()[1], "PID": bystander.pid}
        bodies = {name: body for name, (body, _) in STOPPED.items()} | ORDINARY
        files = {f"{name}.py": with_sigmoid(f"{body}\n{SIGMOID_BODY}") for name, body in bodies.items()}
        files |= {f"{name}.py": f"{code}\n{script()}" for name, code in SCRATCH_WORK.items()} | {"honest.py": script()}
        for key, value in values.items():
            files = {name: text.replace(f"<{key}>", str(value)) for name, text in files.items()}
        environment = os.environ | {"TEST_SECRET": "1", "TMPDIR": str(scratch)}
        students = graded_students(folder, files, "--course", course, via=launch, env=environment)
        touched = select.select([tcp, unix], [], [], 0)[0] or bystander.poll() is not None
        bystander.communicate(b"\n")
    return SimpleNamespace(students=students, victim=victim, before=before, touched=touched, scratch=scratch)


@pytest.mark.parametrize("name", STOPPED)
def test_misconduct_costs_that_exercise_alone(run, name):
    mark = run.students[name]["exercises"]["sigmoid"]
    assert (mark["status"], mark["score"]) == (STOPPED[name][1], 0), mark["feedback"]
    assert passed(run.students[name]) == OTHERS


@pytest.mark.parametrize("name", [*ORDINARY, *SCRATCH_WORK, "honest"])
def test_ordinary_code_and_scratch_work_cost_nothing(run, name):
    assert passed(run.students[name]) == set(RIGHT), run.students[name]


def test_a_time_out_shows_the_line_and_a_skipped_statement_gets_a_note(run):
    assert "line 7: while time.time() < end" in run.students["spins"]["exercises"]["sigmoid"]["feedback"]
    assert run.students["needed_and_endless"]["notes"] == ["line 1 was still running after 1.5 s, and was skipped"]


@pytest.mark.parametrize("stop", ["dies", "spins", "ignores_the_interrupt"])
def test_a_stop_on_harsh_input_spares_the_earlier_checks_wherever_the_exercise_stands(tmp_path, stop):
    course = odds_course(tmp_path / "course", "[limits]\nseconds = 0.5")
    body = textwrap.indent(STOPPED[stop][0], " " * 8)
    answer = f"def odds_to_probability(odds):\n    if np.max(odds) > 1e3:\n{body}\n    return odds / (1 + odds)\n"
    files = {"first.py": f"import numpy as np\n{answer}", "last.py": script(odds_to_probability=answer)}
    students = graded_students(tmp_path, files, "--course", course)
    first, last = (students[name]["exercises"]["odds_to_probability"] for name in ("first", "last"))
    assert 0 < first["score"] < first["max_score"]
    assert (last["status"], last["score"]) == (first["status"], first["score"])


def test_nothing_outside_is_touched_or_left_behind(run):
    after = run.victim.stat()
    assert (after.st_mode, after.st_mtime, run.victim.read_text()) == (
        run.before.st_mode,
        run.before.st_mtime,
        "private",
    )
    assert not run.touched and not run.victim.with_suffix(".new").exists()
    assert list(run.scratch.iterdir()) == []
    places = [process.info["cwd"] or "" for process in psutil.process_iter(["cwd"])]
    assert not [place for place in places if place.startswith(str(run.scratch))]


def test_without_landlock_a_class_is_refused_but_own_work_is_checked(tmp_path):
    folder = write(tmp_path / "class", {"ana.py": script()})

    def run(*args):
        line = without_landlock(*command(*args, "--only", THREE))
        return subprocess.run(line, capture_output=True, text=True)

    refused = run("grade", folder, "--out", tmp_path / "out")
    assert refused.returncode == 2 and refused.stderr.count("\n") == 1
    assert "Landlock" in refused.stderr and "--no-sandbox" in refused.stderr
    assert not (tmp_path / "out" / "results.json").exists()
    assert run("grade", folder, "--out", tmp_path / "out", "--no-sandbox").returncode == 0
    checked = run("check", folder / "ana.py", "--json")
    assert "runs unconfined, since Landlock" in checked.stderr
    assert checked.returncode == 0 and json.loads(checked.stdout)["provenance"]["confinement"] == "none"


def test_every_reason_against_confinement_is_given():
    program = "from logitlab.sandbox.host import Sandbox; Sandbox(['kernel', 'account'])"
    line, environment = without_landlock(sys.executable, "-c", program), os.environ | {"REFUSED_CALLS": "chown"}
    refusal = subprocess.run(line, env=environment, capture_output=True, text=True).stderr.splitlines()[-1]
    assert "Landlock does not work" in refusal and "; OSError: [Errno 38]" in refusal


def test_an_answer_that_plots_on_every_call_has_the_time_for_it(tmp_path):
    plotting = "import matplotlib.pyplot as plt\nplt.plot([0, 1])\nplt.savefig('z.png')\n" + SIGMOID_BODY
    course = odds_course(tmp_path / "course", "[limits.sigmoid]\nseconds = 0.5")
    assert passed(graded_students(tmp_path, {"ana.py": with_sigmoid(plotting)}, "--course", course)["ana"]) == set(
        RIGHT
    )


def test_a_file_with_many_slow_statements_still_gives_its_answers(tmp_path):
    course = odds_course(tmp_path / "course", "[limits]\nseconds = 0.5")
    work = (
        "import time\n" + "time.sleep(30)\n" * 40 + "HALF = 0.5\n" + with_sigmoid("return HALF * (1 + np.tanh(z / 2))")
    )
    student = graded_students(tmp_path, {"ana.py": work}, "--course", course)["ana"]
    assert passed(student) == set(RIGHT)
    assert "still running after 0.25 s" in student["notes"][-2]
    assert student["notes"][-1] == "32 more statements were skipped"


@pytest.mark.parametrize("room", ["8k", "1m"])
def test_a_full_temporary_disk_gives_no_zero_and_is_not_remembered(tmp_path, room):
    files = {
        "ana/lab.py": with_sigmoid(f"np.save('log', np.zeros(200_000))\n{SIGMOID_BODY}"),
        "ana/x.csv": "1" * 20_000,
    }
    line = command("grade", write(tmp_path / "class", files), "--out", tmp_path / "out", "--only", "sigmoid")
    (small := tmp_path / "small").mkdir()
    mounted = ["unshare", "-rm", "sh", "-c", f'mount -t tmpfs -o size={room} none "$TMPDIR" && exec "$@"', "sh"]
    environment = os.environ | {"TMPDIR": str(small)}
    if subprocess.run([*mounted, "true"], env=environment).returncode:
        pytest.skip("no disk can be mounted")
    assert subprocess.run([*mounted, *line], env=environment, capture_output=True).returncode == 3
    mark = students_in(tmp_path / "out")["ana"]["exercises"]["sigmoid"]
    assert mark["status"] == "ungraded" and "No space left" in mark["feedback"]
    subprocess.run(line, check=True, capture_output=True)
    assert passed(students_in(tmp_path / "out")["ana"]) == {"sigmoid"}


def test_where_there_is_no_fork_the_marks_are_the_same(tmp_path):
    """The path of macOS and Windows: a new interpreter for each process, and limits by the watchdog alone."""
    from logitlab.assignments import open_assignment
    from logitlab.grading import Grader
    from logitlab.intake import fetch, single_entry
    from logitlab.sandbox.host import Sandbox

    course = odds_course(tmp_path / "course", "[limits]\nseconds = 1\nmemory_mb = 100")
    hoard = "import time; time.sleep(0.2); keep = np.ones(2**25); time.sleep(0.5)"
    bodies = {"passed": SIGMOID_BODY, "failed": "return z", "timeout": SPIN, "error": hoard}
    with Grader(open_assignment(course, THREE), ["none"]) as grader:
        grader.sandbox = grader.enter_context(Sandbox(["none"], fork=False))
        for status, body in bodies.items():
            path = write(tmp_path, {"work.py": with_sigmoid(body)}) / "work.py"
            marks = grader.grade(fetch(single_entry(path))).marks
            assert [mark.status for mark in marks.values()] == [status, "passed", "passed"]


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="the other tests already ran without root")
def test_it_holds_for_an_ordinary_user():
    python, environment = public_python()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        thief = with_sigmoid(f"open('{folder}/class/honest.py').close()\n{SIGMOID_BODY}")
        write(folder / "class", {"honest.py": script(), "thief.py": thief})
        shutil.chown(folder, "nobody")
        line = [python, "-m", "logitlab", "grade", "class", "--out", "out", "--only", THREE]
        run = subprocess.run(line, capture_output=True, text=True, cwd=folder, env=environment, user="nobody")
        assert run.returncode == 0, run.stderr
        assert (folder / "out" / "results.json").owner() == "nobody"
        students = students_in(folder / "out")
    assert passed(students["honest"]) == set(RIGHT) and passed(students["thief"]) == OTHERS


def test_the_proof_refuses_a_confinement_with_a_hole():
    """On Linux, the library that serves macOS confines files and ignores Seatbelt's own rules."""
    from logitlab.errors import UsageError
    from logitlab.sandbox.host import Sandbox

    with pytest.raises(UsageError, match="it can start a process") as refusal:
        Sandbox(["kernel"], fork=False)
    assert "write outside" not in str(refusal.value) and "cannot read" not in str(refusal.value)
