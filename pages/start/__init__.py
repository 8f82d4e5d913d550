"""The list of studies, and a study's overview."""
