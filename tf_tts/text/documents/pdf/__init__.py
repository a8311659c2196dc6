"""A PDF as a document. It holds only glyphs and their places, so all of its structure is inferred from its layout."""
