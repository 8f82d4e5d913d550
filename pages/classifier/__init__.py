"""The classifier's scores, settings and predictions."""
