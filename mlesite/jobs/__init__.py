"""Slow work: planning it, and doing what the cache lacks in processes that can be stopped."""
