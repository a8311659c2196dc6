"""Plain text, Markdown, HTML, EPUB and SSML, each read into one form of chapters, paragraphs and spans."""
