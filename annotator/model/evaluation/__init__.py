"""How good the classifier is, and why it predicts what it does."""
