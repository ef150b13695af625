"""What several screens show of a run in progress: its board, its equation, its curves and its bars."""
