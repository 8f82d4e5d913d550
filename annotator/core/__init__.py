"""A study and what it holds: items, the codebook, coders, codings, labels and the random sample."""
