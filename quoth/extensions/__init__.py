"""What users add to the team: tools for the bundled roles, and roles of their own."""
