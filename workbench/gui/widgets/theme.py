"""Colours, icons and the code font."""

import tomllib
from functools import cache
from string import Template
from typing import Any

from PySide6.QtCore import QObject, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from workbench.paths import RESOURCES

LOOKS = RESOURCES / "window"
PALETTES: dict[str, dict[str, Any]] = tomllib.loads((LOOKS / "palettes.toml").read_text(encoding="utf-8"))
_SHAPES: dict[str, str] = tomllib.loads((LOOKS / "icons.toml").read_text(encoding="utf-8"))
_SCHEMES = {"system": Qt.ColorScheme.Unknown, "light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
_ROLES = {
    "window": "Window Mid", "base": "Base", "raised": "Button AlternateBase ToolTipBase Midlight Light",
    "border": "Dark", "muted": "PlaceholderText", "selection": "Highlight", "accent": "Accent Link",
    "text": "WindowText Text ButtonText ToolTipText HighlightedText",
}  # fmt: skip


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.choice, self.name = "system", ""
        QApplication.setStyle("Fusion")
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)

    def choose(self, choice: str) -> None:
        self.choice = choice if choice in _SCHEMES else "system"
        QApplication.styleHints().setColorScheme(_SCHEMES[self.choice])  # For the title bar and the system's dialogs.
        self._apply(QApplication.styleHints().colorScheme())

    def _apply(self, scheme: Qt.ColorScheme) -> None:
        system = "dark" if scheme == Qt.ColorScheme.Dark else "light"
        name = system if self.choice == "system" else self.choice
        if name == self.name:
            return
        self.name, colours, palette = name, PALETTES[name], QPalette()
        for key, roles in _ROLES.items():
            for role in roles.split():
                palette.setColor(getattr(QPalette.ColorRole, role), QColor(colours[key]))
        for role in ("WindowText", "Text", "ButtonText"):
            palette.setColor(QPalette.ColorGroup.Disabled, getattr(QPalette.ColorRole, role), QColor(colours["faint"]))
        QApplication.setPalette(palette)
        if isinstance(application := QApplication.instance(), QApplication):
            application.setStyleSheet(Template((LOOKS / "style.qss").read_text(encoding="utf-8")).substitute(colours))
        self.changed.emit()


@cache
def theme() -> Theme:
    return Theme()


def colour(name: str, strength: float = 1) -> QColor:
    palette = PALETTES[theme().name or "light"]
    found = QColor(palette[name])
    found.setAlphaF(strength)
    return found


@cache
def _drawn(shape: str, ink: str, side: int) -> QPixmap:
    parts = _SHAPES[shape].replace('class="solid"', f'fill="{ink}"')
    pen = f'fill="none" stroke="{ink}" stroke-width="1.4" stroke-linecap="round" stroke-linejoin="round"'
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(f'<svg viewBox="0 0 16 16"><g {pen}>{parts}</g></svg>'.encode()).render(painter)
    return pixmap


def draw_icon(painter: QPainter, box: QRect, shape: str, ink: str) -> None:
    """Drawn for the screen's own pixels, so that it is sharp at any scale."""
    side = round(box.width() * painter.device().devicePixelRatio())
    painter.drawPixmap(box, _drawn(shape, colour(ink).name(), side))


class _Icon(QIconEngine):
    """Takes its colour at each painting, and so follows the theme."""

    def __init__(self, shape: str, ink: str) -> None:
        super().__init__()
        self.shape, self.ink = shape, ink

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        side = min(rect.width(), rect.height())
        box = QRect(rect.topLeft() + QPoint(rect.width() - side, rect.height() - side) / 2, QSize(side, side))
        draw_icon(painter, box, self.shape, "faint" if mode == QIcon.Mode.Disabled else self.ink)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        ink = colour("faint" if mode == QIcon.Mode.Disabled else self.ink).name()
        return QPixmap(_drawn(self.shape, ink, max(min(size.width(), size.height()), 1)))

    def clone(self) -> QIconEngine:
        return _Icon(self.shape, self.ink)


@cache
def icon(shape: str, ink: str = "text") -> QIcon:
    return QIcon(_Icon(shape, ink))


def code_font(zoom: int = 0) -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setStyleHint(QFont.StyleHint.Monospace)
    font.setPointSizeF(max(QApplication.font().pointSizeF(), 9) + zoom)
    return font
