"""From notebooks to pages: run them, keep them, and assemble them into a book."""
