"""Three-level plans: the model, its file formats, checks and freezing."""
