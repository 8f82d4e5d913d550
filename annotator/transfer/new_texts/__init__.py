"""A study's model applied to new texts, and checked on them."""
