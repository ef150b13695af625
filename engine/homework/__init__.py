"""Students' own code: observing an unchanged script, working out its rule, naming its mistakes, and grading."""
