"""The practice window: a small application to try the recorder on. It runs as a process of its own."""
