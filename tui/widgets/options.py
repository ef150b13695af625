"""The list of options in the menu and in dialogs."""

from textual.widgets import OptionList


class SafeOptionList(OptionList):
    """Textual's own crashes on a page key when the terminal leaves it no room."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self.scrollable_content_region) or action not in ("page_up", "page_down")
