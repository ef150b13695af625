"""Results in words and figures, shared by the screens, the command line and the exports."""
