"""Datasets made from reviewed attempts, one module per format."""
