"""A level compiled to one transition table."""
