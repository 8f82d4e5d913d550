"""Everyone who codes: the team and crowd jobs."""
