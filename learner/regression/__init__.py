"""Linear and logit regressions on variables that only a random sample has labels for."""
