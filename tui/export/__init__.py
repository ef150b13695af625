"""Pictures for slides and tables for spreadsheets."""

from tui.export.board import board_svg
from tui.export.curves import SvgSeries, curves_svg
from tui.export.results import results_csv, results_svg
from tui.export.states import run_files
from tui.export.tables import table_csv

__all__ = ["SvgSeries", "board_svg", "curves_svg", "results_csv", "results_svg", "run_files", "table_csv"]
