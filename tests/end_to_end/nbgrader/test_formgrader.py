"""The formgrader, in a real Jupyter server."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from tests.helpers.files import cell_of
from tests.helpers.nbgrader import changed
from tests.helpers.work import INVERTED, script


@pytest.fixture
def formgrader(room, tmp_path):
    """Return a function that sends the formgrader a request."""
    line = [sys.executable, "-m", "jupyter_server", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    environment = os.environ | room.environment | {"JUPYTER_RUNTIME_DIR": str(tmp_path / "runtime")}
    server = subprocess.Popen(line, cwd=room.root, env=environment)

    def send(path, method="GET", body=None):
        address = json.loads(next(Path(tmp_path, "runtime").glob("jpserver-*.json")).read_bytes())
        headers, data = {"Authorization": f"token {address['token']}"}, body and json.dumps(body).encode()
        request = Request(f"{address['url']}formgrader/{path}", data, headers, method=method)
        with build_opener(ProxyHandler({})).open(request) as response:
            return response.read().decode()

    try:
        while not any(tmp_path.glob("runtime/jpserver-*-open.html")):
            assert server.poll() is None
            time.sleep(0.1)
        yield send
    finally:
        server.terminate()
        server.wait()


def test_the_formgrader_autogrades_shows_the_diagnosis_and_takes_a_manual_score(room, formgrader):
    room.hand_in("ana", {"lab.py": script(probability_to_odds=INVERTED)})
    assert json.loads(formgrader("api/submission/lab/ana/autograde", "POST"))["success"]
    [notebook] = json.loads(formgrader("api/submitted_notebooks/lab/lab"))
    assert (notebook["score"], notebook["failed_tests"], notebook["needs_manual_grade"]) == (3, True, False)
    assert "[odds-inverted]" in formgrader(f"submissions/{notebook['id']}/")

    [lost] = [
        each for each in json.loads(formgrader(f"api/grades?submission_id={notebook['id']}")) if not each["auto_score"]
    ]
    formgrader(f"api/grade/{lost['id']}", "PUT", {"manual_score": 0.5})
    assert room.exported() == {("lab", "ana"): 3.5}


def strip(notebook, *keys):
    for each in notebook["cells"]:
        each |= {key: {"metadata": {}, "id": "new"}[key] for key in keys}


def test_work_that_is_no_answer_is_shown_as_it_was_written(room):
    stub = "".join(cell_of(json.loads((room.root / "release/lab/lab.ipynb").read_bytes()), "sigmoid-answer")["source"])
    body = "return 1 / (1 + np.exp(-z))"
    texts = {
        "renamed": f"def squash(z):\n    {body}",
        "headless": stub.partition("\n")[2].replace("raise NotImplementedError()", body),
        "untouched": stub,
    }
    losses = {"": [], "-bare": ["metadata"], "-barer": ["metadata", "id"]}
    for name, text in texts.items():
        for suffix, keys in losses.items():
            room.hand_in(name + suffix, changed(room.answered(sigmoid=text), lambda nb, keys=keys: strip(nb, *keys)))
    room.hand_in("script", {"lab.py": script(sigmoid="")})
    room.nbgrader("autograde", "lab")

    def shown(student):
        notebook = json.loads((room.root / "autograded" / student / "lab/lab.ipynb").read_bytes())
        with room.gradebook() as gradebook:
            comment = gradebook.find_comment("sigmoid-answer", "lab", "lab", student).auto_comment
        return "".join(cell_of(notebook, "sigmoid-answer")["source"]), comment

    for suffix in losses:
        assert shown(f"untouched{suffix}") == (stub, "No response.")
        for name in ("renamed", "headless"):
            source, comment = shown(name + suffix)
            assert body in source and comment is None, name + suffix
    assert shown("script") == ("# This cell was not found. Look for the answer in the files that were handed in.", None)
