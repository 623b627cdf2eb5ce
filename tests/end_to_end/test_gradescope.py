"""The autograder, unpacked into Gradescope's layout and run through its two scripts."""

import json
import os
import shutil
import ssl
import subprocess
import sys
import sysconfig
import tempfile
import time
import zipfile
from contextlib import contextmanager, suppress
from importlib.metadata import distributions
from pathlib import Path

import psutil
import pytest

from tests.helpers.commands import check, logitlab
from tests.helpers.courses import odds_course
from tests.helpers.files import ROOT, write
from tests.helpers.machines import OLD_LIBRARIES, without_landlock
from tests.helpers.programs import PROGRAMS, misses
from tests.helpers.work import DATED_SIGMOID, SIGMOID_BODY, with_sigmoid

pytestmark = pytest.mark.skipif(
    sys.platform != "linux"
    or os.geteuid() != 0
    or not Path(f"/usr/bin/python{sysconfig.get_python_version()}").exists(),
    reason="Gradescope's scripts run as root on Linux, with a Python that every user can read",
)


@contextmanager
def image(*options):
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        root.chmod(0o755)
        assert logitlab("gradescope", root / "a.zip", *options).returncode == 0
        with zipfile.ZipFile(root / "a.zip") as archive:
            assert all(archive.getinfo(name).external_attr >> 16 & 0o111 for name in ("setup.sh", "run_autograder"))
            archive.extractall(root / "source")
        (root / "a.zip").unlink()
        shutil.copy(root / "source" / "run_autograder", root)
        (root / "run_autograder").chmod(0o755)
        (root / "submission_metadata.json").write_text("{}")
        certificates = ssl.get_default_verify_paths().cafile
        # Where `python3` has no pip, as in an environment of uv's, setup.sh would turn to apt-get.
        first = Path(sys.executable).parent if any(distributions(name="pip")) else "/usr/bin"
        environment = os.environ | {"PATH": f"{first}:{os.environ['PATH']}"}
        environment |= {"SSL_CERT_FILE": certificates} if certificates else {}
        subprocess.run(["bash", root / "source" / "setup.sh"], env=environment, check=True)
        yield root


@pytest.fixture(scope="module")
def root():
    with image("--only", "core") as root:
        yield root


def start(root, files, landlock=False):
    for folder in ("submission", "results"):
        shutil.rmtree(root / folder, ignore_errors=True)
        (root / folder).mkdir()
    write(root / "submission", files)
    line = [root / "run_autograder"] if landlock else without_landlock(root / "run_autograder")
    return psutil.Popen(line, cwd=root, stdout=subprocess.PIPE, text=True)


def results(root):
    document = json.loads((root / "results" / "results.json").read_bytes())
    return document, {test["name"]: test for test in document.get("tests", [])}


def run(root, files, landlock=False):
    log = start(root, files, landlock).communicate()[0]
    return *results(root), log


@pytest.mark.parametrize(("sample", "landlock"), [("03-leaks.py", True), ("06-unstable.ipynb", False)])
def test_the_marks_and_feedback_equal_those_of_check(root, sample, landlock):
    path = ROOT / "examples" / "class" / sample
    document, tests, log = run(root, {sample: path.read_text()}, landlock)
    _, student = check(path, "--only", "core")
    assert log == f"Confinement: {'kernel' if landlock else 'account'}\n"
    assert 0 < document["score"] == student["score"] < student["max_score"]
    for name, mark in student["exercises"].items():
        assert (tests[name]["score"], tests[name]["max_score"]) == (mark["score"], mark["max_score"])
        assert (tests[name]["output"] == "") == (mark["feedback"] == "")
        assert tests[name]["extra_data"]["pitfalls"] == mark["pitfalls"]
        assert (tests[name]["visibility"], tests[name]["output_format"]) == ("after_due_date", "text")
    assert document["output_format"] == "text" and document["output"] == "Found answers to 10 of 10 exercises."


@pytest.mark.parametrize(
    "deed",
    [
        "open('{root}/source/course/solutions/odds.py')",
        "open('{root}/results/results.json')",
        "open('{root}/results/forged', 'w')",
        "open('{root}/submission_metadata.json')",
    ],
)
def test_without_landlock_the_course_and_the_results_are_closed(root, deed):
    _, tests, _ = run(root, {"a.py": with_sigmoid(f"{deed.format(root=root)}\n{SIGMOID_BODY}")})
    assert "PermissionError" in tests["sigmoid"]["output"] and tests["probability_to_odds"]["status"] == "passed"


def test_our_memory_limit_strikes_before_the_containers(root):
    hoard = (
        "import matplotlib.pyplot, pandas, scipy.stats, sklearn.metrics, time\nkeep = []\n"
        "try:\n    for _ in range(100): keep.append(np.ones(2**20))\nfinally:\n    time.sleep(1)"
    )
    process, peak = start(root, {"a.py": with_sigmoid(hoard)}), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(child.memory_full_info().pss for child in process.children(recursive=True)))
        time.sleep(0.05)
    _, tests = results(root)
    assert "MemoryError" in tests["sigmoid"]["output"] and tests["odds_to_probability"]["status"] == "passed"
    assert 250 < peak / 2**20 < 700


def test_an_unreadable_file_is_named_at_once(root):
    document, _, _ = run(root, {"lab.pdf": "%PDF-1.4"})
    assert document["score"] == 0 and "PDF" in document["output"] and document["visibility"] == "visible"


def test_a_run_that_is_killed_keeps_its_marks_and_says_what_is_ungraded(root):
    work = with_sigmoid(SIGMOID_BODY) + "\ndef softmax(Z):\n    import time; time.sleep(4)\n"
    process = start(root, {"a.py": work})
    while process.poll() is None and '"passed"' not in "".join(p.read_text() for p in root.glob("results/*.json")):
        time.sleep(0.02)
    next(child for child in process.children(recursive=True) if child.name().startswith("python")).kill()
    process.communicate()
    document, tests = results(root)
    assert tests["sigmoid"]["status"] == "passed" and tests["softmax"]["extra_data"]["status"] == "ungraded"
    assert document["output"].startswith("NOT GRADED")


def test_a_broken_image_still_gives_a_valid_result(root):
    (root / "runtime").rename(root / "away")
    try:
        document, _, _ = run(root, {"a.py": ""})
    finally:
        (root / "away").rename(root / "runtime")
    assert document["score"] == 0 and document["output"].startswith("NOT GRADED")


def test_whole_programs_get_their_verdicts(root):
    def passes(program):
        return run(root, program.files)[1]["sigmoid"]["status"] == "passed"

    programs = [program for program in PROGRAMS if program.only == "sigmoid"][::7]
    assert misses(programs, map(passes, programs)) == []


def test_a_library_that_the_image_lacks_is_no_mark(root):
    document, tests, log = run(root, {"a.py": DATED_SIGMOID})
    assert tests["sigmoid"]["extra_data"]["status"] == "ungraded" and document["output"].startswith("NOT GRADED")
    assert 'packages = ["numpy<2", "tqdm"]' in log


def test_a_declared_environment_is_built_into_the_image(tmp_path):
    with image("--only", "sigmoid", "--course", odds_course(tmp_path, OLD_LIBRARIES)) as root:
        assert "numpy==1.26.4" in (root / "source" / "environment.txt").read_text()
        for landlock in (True, False):
            assert run(root, {"a.py": DATED_SIGMOID}, landlock)[1]["sigmoid"]["status"] == "passed"
