"""Many seeds of several learners, and their statistics."""
