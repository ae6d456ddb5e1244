"""What every stage shares: errors, files, settings, geometry and the event types."""
