import pytest

from debench import DebenchError
from debench.benchmark.grid import Grid
from debench.study.record import recorded_plan


@pytest.fixture
def offline(tmp_path, monkeypatch):
    monkeypatch.setenv("DEBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("DEBENCH_DATA_MIRROR", str(tmp_path / "empty"))


def test_the_full_grid_is_the_records_and_the_default_a_part_of_it(monkeypatch):
    monkeypatch.setattr(Grid, "_can_load", lambda *_: True)
    parts = list(zip(Grid.of({}, full=True).parts(), Grid.of({}).parts(), strict=True))
    assert len(parts) == 9
    for full, default in parts:
        plan = recorded_plan(f"workflows/{full.origin.name}")
        assert set(default.scenarios) < set(full.scenarios) == set(plan.scenarios)
        assert full.selection == plan.selection


def test_with_no_downloads_the_bundled_cohort_stands_in(offline):
    grid = Grid.of({})
    assert [part.origin.name for part in grid.parts()] == ["cohort"]
    assert len(grid.missing) == 9


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"repetition": 1}, "Did you mean 'repetitions'"),
        ({"de_share": [0]}, "above 0"),
        ({"n_per_group": [500]}, "enough samples"),
    ],
)
def test_bad_settings_are_refused(changes, message):
    with pytest.raises(DebenchError, match=message):
        list(Grid.of(changes).parts())
