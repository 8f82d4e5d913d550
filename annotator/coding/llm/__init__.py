"""LLM coders on any OpenAI-compatible endpoint: their prompts, trials and runs."""
