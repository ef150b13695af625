"""The experiment screen's keys, and its help."""

from tui.widgets.screen import KeyAction

RUN, LOOK, MORE = "Run", "Look", "More"
ACTIONS = (
    KeyAction("s", "s", "Set up: agents, runs, sweep", lambda s: s.set_up(), RUN),
    KeyAction("space", "space", "Stop, keeping what is done", lambda s: s.study.cancel(), RUN),
    KeyAction("r", "r", "Run again", lambda s: s.run_again(s.study.plan), RUN),
    KeyAction("n", "n", "Run on new seeds", lambda s: s.run_again(s.study.plan.with_fresh_seeds()), RUN),
    KeyAction("v,tab,right", "v", "Next view (also ←→)", lambda s: s.study.turn(1), LOOK),
    KeyAction("V,shift+tab,left", "", "Previous view", lambda s: s.study.turn(-1), LOOK),
    KeyAction("down", "↑↓", "Choose an agent (or click)", lambda s: s.choose(1), LOOK, listed=False),
    KeyAction("up", "", "The agent above", lambda s: s.choose(-1), LOOK),
    KeyAction("enter", "enter", "Watch one of its seeds", lambda s: s.watch_seed(), LOOK),
    KeyAction("X", "X", "Export CSV and SVG", lambda s: s.begin(s.export), MORE),
    KeyAction("c", "c", "Copy the compare command", lambda s: s.copy_command(), MORE),
    KeyAction("escape", "Esc", "Back to the board", lambda s: s.leave(), MORE),
)
HELP = """\
Late return: each run's mean over the last fifth of its episodes, exploring included.
Greedy return: of a trial episode without exploring. A trial that never finishes has none, so the mean is over the \
runs where it does, and their share is given.
Reaches goal: the share of runs whose greedy policy does so within the step limit, at least 0.95 as often as the best.
Solved: the share whose greedy policy also comes within 5% of the best value. A safe detour is not solved.
Best: the exact expected return of the best policy, which never explores.
Bands: 95% intervals of the mean, not the spread of single runs. The first episodes may run off the plot."""
