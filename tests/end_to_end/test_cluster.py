"""`grade --cluster`, on a real scheduler with two worker processes."""

import subprocess
import time

import psutil
import pytest
from distributed import LocalCluster

from tests.helpers.commands import command, grade, logitlab
from tests.helpers.work import PREDICT, SIGMOID_BODY, SLOW, THREE, with_sigmoid

HELPED = with_sigmoid("return z") + PREDICT
ONLY = f"{THREE},predict_proba,train_and_evaluate"


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    thief = with_sigmoid(f"open('{folder}/class/helped.py').close()\n{SIGMOID_BODY}")
    files = {f"s{i}.py": SLOW for i in range(16)} | {"helped.py": HELPED, "thief.py": thief, "paper.pdf": "%PDF-1.4"}
    files["probed.py"] = "def train_and_evaluate(*args):\n    return {}"
    grade(folder, files, only=ONLY)
    return folder / "class", (folder / "out" / "results.json").read_bytes()


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as cluster:
        yield cluster


@pytest.mark.parametrize("kill_a_worker", [False, True])
def test_the_results_equal_a_local_runs(tmp_path, local, cluster, kill_a_worker):
    folder, expected = local
    line = command("grade", folder, "--out", tmp_path, "--only", ONLY, "--cluster", cluster.scheduler_address)
    with subprocess.Popen(line, stdout=subprocess.DEVNULL) as run:
        while kill_a_worker and run.poll() is None and not (tmp_path / ".journal.jsonl").exists():
            time.sleep(0.01)
        if kill_a_worker:
            assert run.poll() is None
            psutil.Process(cluster.workers[0].pid).kill()
    assert run.returncode == 0 and (tmp_path / "results.json").read_bytes() == expected


def test_a_mistyped_address_gets_one_line(tmp_path, local, cluster):
    address = cluster.scheduler_address.replace("tcp", "tpc")
    run = logitlab("grade", local[0], "--out", tmp_path, "--only", ONLY, "--cluster", address)
    assert run.returncode == 2 and run.stderr.count("\n") == 1 and "Dask scheduler" in run.stderr
