"""One module for each format. Each has a writer that takes samples one at a time."""
