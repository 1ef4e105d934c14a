from .results import SweepResults
from .scoring import STRATA, Scoring
from .sweeping import sweep

__all__ = ["STRATA", "Scoring", "SweepResults", "sweep"]
