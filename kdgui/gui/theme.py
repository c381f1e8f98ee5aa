"""The light and the dark look."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QWidget

from kdgui.gui.icons import RESOURCES


@dataclass(frozen=True)
class Theme:
    dark: bool
    window: str
    canvas: str
    field: str
    border: str
    hover: str
    grid: str
    text: str
    muted: str
    accent: str
    accent_soft: str
    on_accent: str
    warning: str
    axis_colors: tuple[str, str]  # Of splits across the horizontal and the vertical axis.


LIGHT = Theme(
    dark=False,
    window="#f5f6f8",
    canvas="#ffffff",
    field="#ffffff",
    border="#d9dde3",
    hover="#e8ebef",
    grid="#eff1f4",
    text="#1d2330",
    muted="#667085",
    accent="#3563e9",
    accent_soft="#e0e8fd",
    on_accent="#ffffff",
    warning="#b45309",
    axis_colors=("#c2456e", "#4a5bb5"),
)
DARK = Theme(
    dark=True,
    window="#1e2128",
    canvas="#14161b",
    field="#282c35",
    border="#363b47",
    hover="#30353f",
    grid="#1e2128",
    text="#e6e9ef",
    muted="#98a1b2",
    accent="#7c9dff",
    accent_soft="#2c3858",
    on_accent="#10131a",
    warning="#fbbf24",
    axis_colors=("#ee87a8", "#95a3f2"),
)
THEME_CHOICES = ("system", "light", "dark")
GLOW = "#f5b50a"  # Where an algorithm is at work. It stands out in both themes.


def chosen_theme(choice: str) -> Theme:
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT


def translucent(color: str, opacity: float) -> QColor:
    result = QColor(color)
    result.setAlphaF(opacity)
    return result


def apply_theme(window: QWidget, theme: Theme) -> None:
    palette = QPalette(QColor(theme.field), QColor(theme.window))
    role = QPalette.ColorRole
    for color, roles in [
        (theme.text, [role.WindowText, role.Text, role.ButtonText, role.ToolTipText]),
        (theme.field, [role.Base, role.ToolTipBase]),
        (theme.window, [role.AlternateBase]),
        (theme.muted, [role.PlaceholderText]),
        (theme.accent, [role.Highlight, role.Accent, role.Link]),
        (theme.on_accent, [role.HighlightedText]),
    ]:
        for each in roles:
            palette.setColor(each, QColor(color))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, translucent(theme.muted, 0.6))
    QGuiApplication.setPalette(palette)
    sheet = Template((RESOURCES / "style.qss").read_text("utf-8"))
    window.setStyleSheet(sheet.substitute(asdict(theme), icons=(RESOURCES / "icons").as_posix()))
