"""The screens on which people code."""
