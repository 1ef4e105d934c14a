import pytest

import debench


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test sees the user's store, or a setting meant for the user's runs."""
    monkeypatch.setenv("DEBENCH_STORE", str(tmp_path / "store"))
    monkeypatch.setenv("DEBENCH_WORKERS", "1")
    monkeypatch.delenv("DEBENCH_FRESH", raising=False)


@pytest.fixture(scope="session")
def cohort():
    return debench.load("cohort")


@pytest.fixture
def computed(monkeypatch):
    """The (repetition, pipeline) of each cell that this process computes."""
    from debench.study.trial import Trial

    seen, run = [], Trial.__call__

    def spy(trial, task):
        seen.extend((task.repetition, name) for name in task.pipelines)
        return run(trial, task)

    monkeypatch.setattr(Trial, "__call__", spy)
    return seen


@pytest.fixture
def register():
    """`debench.register`, undone after the test."""
    from debench.methods import registered

    yield debench.register
    registered.clear()
