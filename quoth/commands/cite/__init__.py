"""`cite`: finds a source for each claim of the user's own draft, and writes a cited copy."""
