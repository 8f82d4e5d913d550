"""How far the coders agree."""
