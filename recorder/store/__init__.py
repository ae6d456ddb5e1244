"""Attempts on disk. The only code that knows paths under recordings/."""
