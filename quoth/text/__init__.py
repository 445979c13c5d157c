"""Words, sentences, languages and Markdown, whatever the text is about."""
