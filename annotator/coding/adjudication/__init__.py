"""A lead settles disagreements, with all codings in view. The codings themselves never change."""
