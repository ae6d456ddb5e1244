"""The Review page. ``viewer.EvidenceViewer`` knows nothing of reviewing, so other pages can use it."""
