"""A paper's claim as a chapter shows it, from what the scorecard recorded."""

from debench.report.prose import say
from debench.report.tables import table
from debench.study.record import recorded_table
from debench.study.verdicts import DIRECTIONS

SCORECARD = "scorecard/claims"


def show_claims(*ids: str) -> None:
    """Each claim with its verdict, and the table of the numbers that decided it."""
    for claim in recorded_table(SCORECARD, "verdicts").fillna("").set_index("id").loc[list(ids)].itertuples():
        is_sized = claim.our_size != "not comparable"
        say(
            '**Claim {claim.Index} is <a href="scorecard-claims.html#{claim.Index}">{claim.direction}</a>'
            + (" in direction.**" if claim.direction == DIRECTIONS[True] else ".**")
            + " The paper says: *{claim.claim}*\n\n{claim.measured} {claim.cause}"
            + (" As to size, the paper has {claim.their_size}; we have {claim.our_size}." if is_sized else ""),
            claim=claim,
        )
        table(recorded_table(SCORECARD, claim.Index, str), claim.Index, caption=f"{claim.Index}: {claim.caption}")
