"""What a study shows: agreement, findings, simulations and the report."""
