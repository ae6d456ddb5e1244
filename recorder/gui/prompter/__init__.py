"""The prompter, and running the step loop under it."""
