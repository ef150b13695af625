"""The learning rules, one to a file. Start with `sarsa.py` and `q_learning.py`; `registry.py` lists them all.

Each rule is a function that makes one move and learns from it. `runtime/training_loop.py` calls it again and again,
and `runtime/episodes.py` begins a new episode whenever one is over. Numba compiles these very functions.
"""
