"""The learning rules, one to a file. Start with `sarsa.py` and `q_learning.py`; `registry.py` lists them all.

Each rule is a function that makes one move and learns from it. A training loop calls it again and again, and begins a
new episode whenever one is over. Numba compiles these very functions; `engine.runtime` says what they may use.
"""
