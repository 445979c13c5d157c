"""Workflows: a YAML file of steps, checked as a whole and then run on the one journal."""
