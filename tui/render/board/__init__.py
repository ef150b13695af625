"""The board: a level with values, arrows and an agent on it, at any zoom."""
