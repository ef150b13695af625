"""The title screen and level menu."""
