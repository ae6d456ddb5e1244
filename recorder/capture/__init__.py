"""Input and screen capture. It is handed a folder, and has one back end per system."""
