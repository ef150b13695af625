"""The player against the learner."""
