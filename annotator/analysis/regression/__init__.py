"""Regressions in which a coded category is the outcome or a predictor."""
