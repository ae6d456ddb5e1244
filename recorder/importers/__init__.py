"""Other tools' recordings and data sets, as attempts. One module per format."""
