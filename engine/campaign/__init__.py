"""Stages, and the player's progress through them."""
