"""One template a mode. docs/prompts.md gives the format."""
