"""The review of a whole draft: judged as it streams, repaired once, and then settled."""
