"""Turning measurements into verdicts on published claims. The claims themselves stand in the scorecard's notebook."""

from dataclasses import dataclass, field

import pandas as pd

from debench.study.estimates import Outcome

_WORDS = {True: "yes", False: "no", None: "unclear"}


@dataclass
class Claim:
    """What a paper says, and the statements that it was split into."""

    id: str
    text: str
    evidence: str
    caveat: str
    statements: list[tuple[str, str, str]] = field(default_factory=list)

    def add(self, statement: str, outcome: Outcome, measured: str) -> None:
        """Add a statement. The first one stands for the claim in the summary."""
        self.statements.append((statement, _WORDS[outcome], measured))

    @property
    def verdict(self) -> str:
        outcomes = {outcome for _, outcome, _ in self.statements}
        if "yes" in outcomes:
            return "holds" if outcomes == {"yes"} else "holds in part"
        return "does not hold" if "no" in outcomes else "not testable here"


@dataclass
class Scorecard:
    """Claims, in order."""

    claims: list[Claim] = field(default_factory=list)

    def claim(self, id: str, text: str, evidence: str, caveat: str = "") -> Claim:
        """Start a claim. `evidence` names the page with its figures."""
        self.claims.append(Claim(id, text, evidence, caveat))
        return self.claims[-1]

    def statements(self) -> pd.DataFrame:
        """One row a statement."""
        rows = [(claim.id, *statement) for claim in self.claims for statement in claim.statements]
        return pd.DataFrame(rows, columns=["id", "statement", "outcome", "measured"])

    def verdicts(self) -> pd.DataFrame:
        """One row a claim. ``measured`` counts its confirmed statements, and gives the first."""
        rows = []
        for claim in self.claims:
            statement, outcome, measured = claim.statements[0]
            confirmed = sum(each[1] == "yes" for each in claim.statements)
            tally = f"{confirmed} of {len(claim.statements)} statements confirmed"
            summary = f"{tally}. For example: “{statement}.” {outcome.capitalize()}; {measured}."
            rows.append((claim.id, claim.text, summary, claim.verdict, claim.evidence, claim.caveat))
        return pd.DataFrame(rows, columns=["id", "claim", "measured", "verdict", "evidence", "caveat"])
