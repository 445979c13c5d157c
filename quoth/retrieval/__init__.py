"""Passages, queries and ranking."""
