"""Reading PDF, Word, Markdown, HTML and text into sections that keep their heading and page."""
