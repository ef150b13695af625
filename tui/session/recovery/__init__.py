"""Recovery copies of unsaved runs and edits, written to the user's data folder as they work."""
