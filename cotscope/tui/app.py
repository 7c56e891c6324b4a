"""The application."""

from pathlib import Path
from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType

from cotscope.store import Filter
from cotscope.tui.browser import Browser
from cotscope.tui.library import Library
from cotscope.tui.theme import DARK_THEME, LIGHT_THEME


class BrowseApp(App[None]):
    TITLE = "cotscope"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "interrupt", show=False, priority=True)]

    def __init__(self, path: Path, where: Filter, opening: str | None = None) -> None:
        """`opening` is the id of the trace to start on."""
        super().__init__()
        self._library, self._where, self._opening = Library(path), where, opening
        self.register_theme(DARK_THEME)
        self.register_theme(LIGHT_THEME)
        self.theme = DARK_THEME.name

    def get_default_screen(self) -> Browser:
        return Browser(self._library, self._where, self._opening)

    def on_unmount(self) -> None:
        self._library.close()

    def action_interrupt(self) -> None:
        self.exit(return_code=130)

    def action_switch_theme(self) -> None:
        self.theme = (LIGHT_THEME if self.current_theme.dark else DARK_THEME).name
