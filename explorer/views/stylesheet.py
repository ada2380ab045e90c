"""The theme's tokens, applied to widgets."""

from PySide6.QtGui import QColor, QPalette

from explorer.asset_folder import ASSETS
from explorer.views.theme import THEMES, TYPE_SIZES, Theme, font_family


def palette(theme: Theme) -> QPalette:
    made, roles = QPalette(QColor(theme.paper), QColor(theme.panel)), QPalette.ColorRole
    for color, painted in (
        (theme.text, (roles.WindowText, roles.Text, roles.ButtonText, roles.ToolTipText)),
        (theme.paper, (roles.Base, roles.HighlightedText, roles.ToolTipBase)),
        (theme.panel, (roles.AlternateBase,)),
        (theme.accent, (roles.Highlight, roles.Link, roles.Accent)),
        (theme.muted, (roles.PlaceholderText,)),
    ):
        for role in painted:
            made.setColor(role, QColor(color))
    for role in (roles.WindowText, roles.Text, roles.ButtonText):
        made.setColor(QPalette.ColorGroup.Disabled, role, QColor(theme.faint))
    return made


def stylesheet(theme: Theme) -> str:
    """Widgets pick their look with the property `look`."""
    wash = theme.css("accent", 0.13)
    alarm = theme.washed("warn", 0.15).name()
    hover = theme.css("text", 0.07)
    arrow = (ASSETS / "icons" / "menu-arrow.svg").as_posix()
    tick = (ASSETS / "icons" / "tick.svg").as_posix()
    return f"""
    * {{ font-family: "{font_family()}"; font-size: {TYPE_SIZES["body"]}px; }}
    QMenuBar {{ background: {theme.panel}; }}
    QMenuBar::item {{ padding: 4px 9px; background: transparent; }}
    QMenuBar::item:selected {{ background: {hover}; }}
    QMenu {{ background: {theme.paper}; border: 1px solid {theme.line}; padding: 4px; }}
    QMenu::item {{ padding: 5px 22px 5px 12px; border-radius: 4px; }}
    QMenu::item:selected {{ background: {wash}; color: {theme.text}; }}
    QMenu::separator {{ height: 1px; background: {theme.line}; margin: 4px 6px; }}
    QToolTip {{ background: {theme.paper}; color: {theme.text}; border: 1px solid {theme.line}; padding: 4px; }}
    QSplitter::handle {{ background: {theme.line}; }}
    QScrollArea {{ border: none; }}
    QScrollBar {{ background: transparent; }}
    QScrollBar:vertical {{ width: 10px; }}
    QScrollBar:horizontal {{ height: 10px; }}
    QScrollBar::handle {{ background: {theme.faint}; border-radius: 3px; margin: 2px; }}
    QScrollBar::handle:vertical {{ min-height: 24px; }}
    QScrollBar::handle:horizontal {{ min-width: 24px; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}

    /* Qt draws no side of a frame until its top has a style. */
    [look="header"], [look="strip"] {{ border-top: none; }}
    [look="header"] {{ border-bottom: 1px solid {theme.line}; }}
    [look="bottom"] {{ border-top: 1px solid {theme.line}; }}
    [look="strip"] {{ border-right: 1px solid {theme.line}; }}
    [look="paper"] {{ background: {theme.paper}; border-top: 1px solid {theme.line}; }}
    [look="canvas"], [look="canvas"] QScrollBar {{ background: {theme.paper}; }}
    [look="banner"] {{ background: {alarm}; border: solid {theme.line}; border-width: 1px 0; }}
    QLabel[look="muted"] {{ color: {theme.muted}; }}
    QLabel[look="credit"] {{ color: {theme.muted}; font-size: {TYPE_SIZES["small"] - 1}px; }}
    QLabel[look="heading"] {{ font-size: {TYPE_SIZES["title"]}px; font-weight: 600; }}
    QLabel[look="caption"] {{ font-size: {TYPE_SIZES["title"]}px; }}

    QPushButton, QComboBox, QLineEdit, QSpinBox {{
        background: {theme.paper}; color: {theme.text}; border: 1px solid {theme.line}; border-radius: 6px;
        padding: 4px 10px; min-height: 17px; outline: none;
    }}
    QLineEdit, QSpinBox {{ padding: 4px; }}
    QPlainTextEdit, QTextBrowser, QListWidget, [look="stepper"] {{
        background: {theme.paper}; border: 1px solid {theme.line}; border-radius: 6px; outline: none;
    }}
    QTextBrowser, QListWidget {{ padding: 3px; }}
    QListWidget::item, QComboBox QListView::item {{ padding: 3px 2px; }}
    QListWidget::item:selected, QComboBox QListView::item:selected {{
        background: {wash}; color: {theme.text};
    }}
    QComboBox QListView {{ background: {theme.paper}; border: 1px solid {theme.line}; padding: 3px; outline: none; }}
    QCheckBox::indicator, ColumnList::indicator {{
        width: 13px; height: 13px; background: {theme.paper}; border: 1px solid {theme.faint}; border-radius: 3px;
    }}
    QCheckBox::indicator:checked, ColumnList::indicator:checked {{
        border-color: {theme.accent}; background: {theme.accent}; image: url("{tick}");
    }}
    [look="stepper"] QLineEdit {{ padding: 3px 0; }}
    [look="stepper"] QLineEdit:!focus {{ border-color: transparent; }}
    QComboBox {{ padding: 4px 4px 4px 8px; combobox-popup: 0; }}
    QPushButton:hover, QComboBox:hover {{ border-color: {theme.faint}; }}
    QPushButton:disabled, QComboBox:disabled {{ color: {theme.faint}; background: transparent; }}
    QComboBox::drop-down {{ border: none; width: 20px; }}
    QComboBox::down-arrow, QPushButton::menu-indicator {{ image: url("{arrow}"); width: 16px; height: 16px; }}
    QPushButton::menu-indicator {{ subcontrol-position: right center; right: 4px; }}
    QPushButton[look="primary"] {{
        background: {theme.accent}; color: {theme.paper}; border-color: {theme.accent};
        font-weight: 600; padding: 7px 14px;
    }}
    QPushButton[look="primary"]:disabled {{ background: {hover}; color: {theme.muted}; border-color: transparent; }}
    QPushButton[look="chip"] {{
        color: {theme.muted}; border-radius: 11px; padding: 2px 9px; font-size: {TYPE_SIZES["small"]}px;
    }}
    QPushButton[look="chip"]:checked {{ background: {wash}; color: {theme.accent}; border-color: {theme.accent}; }}
    QPushButton[look="tab"], QPushButton[look="small tab"], QPushButton[look="link"] {{
        background: transparent; color: {theme.muted}; border-color: transparent;
    }}
    QPushButton[look="tab"] {{ padding: 6px 8px; font-weight: 600; }}
    QPushButton[look="small tab"] {{ padding: 2px 4px; font-size: {TYPE_SIZES["small"]}px; }}
    QPushButton[look="link"] {{ padding: 2px 4px; color: {theme.accent}; font-size: {TYPE_SIZES["small"]}px; }}
    QPushButton[look="tab"]:hover, QPushButton[look="small tab"]:hover, QToolButton:hover {{ background: {hover}; }}
    QPushButton[look="tab"]:checked, QPushButton[look="small tab"]:checked, QToolButton:checked {{
        background: {wash}; color: {theme.accent};
    }}
    [look="modes"] {{ background: {theme.paper}; border-bottom: 1px solid {theme.grid}; }}
    QPushButton[look="mode"] {{
        background: transparent; color: {theme.muted}; border: none; border-bottom: 2px solid transparent;
        border-radius: 0; padding: 8px 10px 6px;
    }}
    QPushButton[look="mode"]:hover {{ color: {theme.text}; }}
    QPushButton[look="mode"]:checked {{ color: {theme.accent}; border-color: {theme.accent}; }}
    QToolButton {{ border: 1px solid transparent; border-radius: 6px; padding: 3px; }}
    QToolButton[picture] {{ padding: 1px; }}
    /* The arrows of Qt's own file dialog are black in every theme. */
    QFileDialog QToolButton {{ background: {THEMES["light"].panel}; }}
    QPushButton[look]:focus, QPushButton:focus, QToolButton:focus, QComboBox:focus, QLineEdit:focus, QSpinBox:focus,
    QPlainTextEdit:focus, QListWidget:focus, QCheckBox::indicator:focus {{
        border-color: {theme.text};
    }}

    QSlider {{ min-height: 20px; }}
    QSlider::groove:horizontal {{ height: 4px; background: {theme.line}; border-radius: 2px; }}
    QSlider::sub-page:horizontal {{ background: {theme.accent}; border-radius: 2px; }}
    QSlider::handle:horizontal {{
        width: 12px; margin: -6px 0; border-radius: 8px; background: {theme.paper}; border: 2px solid {theme.accent};
    }}
    QSlider::handle:horizontal:focus {{ background: {theme.accent}; }}
    QSlider::handle:horizontal:disabled {{ border-color: {theme.faint}; }}
    QProgressBar {{ background: {theme.line}; border: none; border-radius: 2px; max-height: 4px; }}
    QProgressBar::chunk {{ background: {theme.accent}; border-radius: 2px; }}
    """
