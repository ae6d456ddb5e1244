"""The step loop and state restoring."""
