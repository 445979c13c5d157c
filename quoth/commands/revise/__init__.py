"""`revise`: changing a report as the user says, and no more."""
