"""The quiz on the next update."""
