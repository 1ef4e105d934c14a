import pandas as pd
import pytest

from debench import DebenchError, load
from debench.data.snapshot import to_snapshot
from debench.errors import Caution


@pytest.fixture
def with_columns(plain, groups):
    def make(columns, **options):
        return load(plain, samples=groups.to_frame().assign(**{k: list(v) for k, v in columns.items()}), **options)

    return make


@pytest.mark.parametrize(
    ("heading", "levels"),
    [
        ("Patient ID", "123123"),
        ("cell_line", "xyzxyw"),
        ("pair", ["a", "b", "", "a", "b", "NA"]),
        ("who", "xyzxyz"),
        ("batch", "123123"),
        ("seq.batch", "112122"),
        ("Lane", "121212"),
    ],
)
def test_pairs_and_batches_are_factors_by_default_and_that_is_said_once(with_columns, heading, levels):
    data = with_columns({heading: levels})
    assert (list(data.covariates), data.covariates[heading].dtype) == ([heading], object)
    (note,) = load(data, baseline="treated").notes
    assert note.startswith(f"The comparison is adjusted for {heading} (")
    assert with_columns({heading: levels}, adjust_for="none").covariates.shape == (6, 0)
    assert load(data, adjust_for=[]).notes == []


@pytest.mark.parametrize(
    ("heading", "levels", "note", "is_caution"),
    [
        ("batch", "111222", "coincides with the groups", True),
        ("donor", "112344", "may not be independent", True),
        ("patient", "123145", "most samples have no partner", True),
        ("batch", ["1", "2", "", "1", "2", "2"], "batch has no value for S10", True),
        ("replicate", "123123", "not adjusted for replicate", False),
        ("mouse_weight", "565656", "not adjusted for mouse_weight", False),
        ("dose", "000555", None, False),
        ("batch", "111111", None, False),
        ("patient", "123456", None, False),
    ],
)
def test_other_columns_are_left_out(with_columns, heading, levels, note, is_caution):
    data = with_columns({heading: levels})
    assert data.covariates.columns.empty
    assert [(note in each, isinstance(each, Caution)) for each in data.notes] == ([(True, is_caution)] if note else [])


def test_a_batch_that_the_pairs_leave_no_room_for_is_warned_of(with_columns):
    data = with_columns({"batch": "112122", "donor": "xyzxyz", "plate": "aabaab"})
    assert list(data.covariates) == ["donor", "batch", "plate"]
    data = with_columns({"batch": "123234", "donor": "xyzxyz"})
    assert list(data.covariates) == ["donor"]
    assert "The column batch is left out" in data.notes[1]


def test_columns_that_are_asked_for_are_typed_by_their_values_and_heading(with_columns):
    columns = {"RIN": ["7,5", "8", "9,1", "6", "7", "8,25"], "batch": "121212", "donor": "xyzxyz"}
    covariates = with_columns(columns, adjust_for=["rin", "batch"]).covariates
    assert covariates.to_dict("list") == {"RIN": [7.5, 8, 9.1, 6, 7, 8.25], "batch": list("121212")}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("dose", "dose: it is confounded"),
        ("age", "age has no value for S2"),
        ("dos", "Did you mean 'dose'"),
        ("rin", "'#DIV/0!' for S2"),
    ],
)
def test_a_column_that_is_asked_for_and_cannot_be_used_is_refused(with_columns, name, cause):
    with pytest.raises(DebenchError, match=cause):
        with_columns(
            {
                "dose": "000555",
                "age": ["30", "NA", "41", "52", "33", "64"],
                "rin": ["7", "#DIV/0!", "8", "7", "8", "8"],
            },
            adjust_for=[name],
        )


def test_covariates_follow_a_selection_and_a_snapshot(tmp_path):
    airway = load("airway", baseline="dexamethasone")
    part = airway.select(samples=airway.groups.index[[5, 4, 1, 0]])
    assert (part.baseline, part.other) == ("dexamethasone", "control")
    assert part.covariates.cell_line.tolist() == ["N052611", "N61311"] * 2
    assert airway.select(samples=airway.groups.index[[0, 1, 6, 7]]).covariates.columns.empty
    for data in (part, part.adjusted_for([])):
        (tmp_path / "counts.npz").write_bytes(to_snapshot(data))
        pd.testing.assert_frame_equal(load(tmp_path / "counts.npz").covariates, data.covariates)


@pytest.mark.parametrize(("samples", "cause"), [([0, 1], "both control and"), ([0, 0, 4], "twice")])
def test_a_selection_that_is_no_comparison_is_refused(samples, cause):
    airway = load("airway")
    with pytest.raises(DebenchError, match=cause):
        airway.select(samples=airway.groups.index[samples])
