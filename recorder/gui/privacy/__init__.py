"""Masking and hiding, for any page that shows an attempt."""
