"""Quoth and GPT Researcher on one strong model's replies: judged blind, and timed on a replay."""
