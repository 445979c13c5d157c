"""The one model of a report, and reading Markdown into it."""
