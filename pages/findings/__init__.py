"""What the study has found."""
