"""Run the tests on all cores. That is set here and not in `addopts`, which would reach `pytest graders` too."""

import os

import pytest

pytest.register_assert_rewrite("tests.helpers")

# As `logitlab` itself does: the arrays are small, and the other cores are busy.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or hundreds of processes would each compile the same modules

LONGEST_FIRST = [
    "course/test_answers.py",
    "end_to_end/programs/test_programs.py",
    "end_to_end/test_gradescope.py",
    "course/test_audit.py",
    "end_to_end/test_wheel.py",
    "end_to_end/handout/test_notebooks.py",
    "end_to_end/handout/test_folder.py",
    "end_to_end/test_environment.py",
    "end_to_end/test_sandbox.py",
    "course/test_handout.py",
    "end_to_end/test_nothing_lost.py",
    "end_to_end/nbgrader/test_regrading.py",
    "end_to_end/test_authoring.py",
    "end_to_end/test_bank.py",
    "unit/test_finding_answers.py",
    "unit/records/test_memory.py",
    "unit/records/test_roster.py",
    "unit/test_exports.py",
    "unit/records/test_decisions.py",
]


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main(config):
    """A file stays on one worker, so its fixtures are built once. One file alone, or `-n 0`, starts no worker."""
    files = {argument.partition("::")[0] for argument in config.args}
    is_one_file = len(files) == 1 and files.pop().endswith(".py")
    if config.pluginmanager.hasplugin("xdist") and not hasattr(config, "workerinput"):
        if config.option.numprocesses is None and not is_one_file:
            config.option.numprocesses, config.option.maxprocesses = "logical", config.option.maxprocesses or 8
        if config.option.dist == "no":
            config.option.dist = "loadfile"
        config.option.loadscopereorder = False
    return (yield)


def pytest_collection_modifyitems(items):
    ranks = {f"tests/{name}": rank for rank, name in enumerate(LONGEST_FIRST)}
    items.sort(key=lambda item: ranks.get(item.nodeid.partition("::")[0], len(ranks)))


@pytest.fixture(scope="session", autouse=True)
def user_cache(tmp_path_factory, request):
    """The user's own is left alone. All the workers share this one, so a declared environment is built once."""
    own = tmp_path_factory.getbasetemp()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOGITLAB_CACHE", str((own.parent if hasattr(request.config, "workerinput") else own) / "cache"))
        yield


@pytest.fixture(scope="session")
def assignment():
    from logitlab.assignments import open_assignment

    return open_assignment()


@pytest.fixture(scope="session")
def released(assignment, tmp_path_factory):
    """The whole course's handout, and its folder."""
    from logitlab.handout import write_handout

    folder = tmp_path_factory.mktemp("released")
    return write_handout(assignment, folder), folder
