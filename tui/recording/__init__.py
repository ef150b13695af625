"""A run as an animation, painted as the app paints it."""
