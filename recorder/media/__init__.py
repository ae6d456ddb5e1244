"""Pixels: stills, video and changed regions."""
