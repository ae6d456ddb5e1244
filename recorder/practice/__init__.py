"""Scripted runs in the practice window: the demo and the self-test."""
