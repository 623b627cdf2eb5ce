import pytest


@pytest.fixture(scope="session")
def environment_cache(tmp_path_factory):
    """Declared environments are built once for all the tests, and not in the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOGITLAB_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
