"""A Hugging Face encoder fine-tuned on the labels (the `deep` extra). Only `network` imports PyTorch."""
