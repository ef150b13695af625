"""One file for each mechanic. `engine.world.dynamics` puts them in the order of a turn."""
