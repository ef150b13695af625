"""The campaign: its map, its stages and their results."""
