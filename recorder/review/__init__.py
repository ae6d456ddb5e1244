"""Reviews, queues and agreement."""
