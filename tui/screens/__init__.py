"""One package for each screen. None imports another: they go through `tui.navigation`."""
