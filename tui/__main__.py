from tui.process import run

run()
