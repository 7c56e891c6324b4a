"""Traces from elsewhere, one file a format, and the trace JSONL that cotscope writes."""
