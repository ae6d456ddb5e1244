"""The Critic page."""
