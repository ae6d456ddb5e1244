"""A plan's file formats. Each module has ``parse(text) -> Parsed`` and ``render(outline) -> str``."""
