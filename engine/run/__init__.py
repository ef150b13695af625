"""One run: its state, going forward and back, changing it, and saving it."""
