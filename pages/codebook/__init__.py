"""Writing the codebook."""
