"""Pure painters, from numbers to lines of coloured text. They know nothing of runs, threads or Textual."""
