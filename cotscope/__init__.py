"""Find where a language model's reasoning or tool use went wrong."""
