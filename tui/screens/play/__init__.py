"""The play screen: a learner, or two, on a level."""
