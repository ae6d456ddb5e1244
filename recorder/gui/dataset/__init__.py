"""The Dataset page: what there is, what is holding the rest back, and the way out and in."""
