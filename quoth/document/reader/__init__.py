"""Reading Markdown into blocks: a model's draft, a report with its edits, or another tool's."""
