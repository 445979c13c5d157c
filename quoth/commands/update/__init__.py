"""`update`: read a report's sources again, look for new ones, and rewrite what is affected."""
