"""The experiment screen: many seeds of several learners, compared."""
