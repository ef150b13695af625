"""What the rules in `engine.algorithms` stand on: arrays, random numbers, episodes, recording and the compiler.

Everything here but `compiler` and `records` is plain Python that also runs compiled, as the rules do. To give the same
bits both ways, such code uses `math` and running products, never NumPy's functions or `**`, and allocates no array.
"""
