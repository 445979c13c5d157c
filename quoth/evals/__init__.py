"""`eval`: regression cases for the roles, run on their real cards, tools and loop."""
