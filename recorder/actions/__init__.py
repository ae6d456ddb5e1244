"""Actions and their code, derived from events. Pure: no files, clock or screen."""
