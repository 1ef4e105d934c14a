import pytest
from pandas.testing import assert_frame_equal


@pytest.fixture
def assert_same_scores():
    """Cells are equal in all but their CPU time."""
    return lambda *both: assert_frame_equal(*(cells.drop(columns="seconds") for cells in both))
