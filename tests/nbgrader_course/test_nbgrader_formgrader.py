"""The formgrader, in a real Jupyter server."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from tests.kit import script
from tests.nbgrader_course.teaching import INVERTED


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
