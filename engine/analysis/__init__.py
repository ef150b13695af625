"""Questions about a run or a level: exact references, history, breakpoints, causes and remedies."""
