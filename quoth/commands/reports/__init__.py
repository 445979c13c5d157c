"""Listing, finding, renaming and deleting the reports in the workspace."""
