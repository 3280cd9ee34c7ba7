"""Odds, for a rule set's questions and tactics. The real rule is run for each way that dice can fall."""

from affray.fight.odds import as_one, estimate, odds_of
from affray.fight.questions import Odds

__all__ = ["Odds", "as_one", "estimate", "odds_of"]
