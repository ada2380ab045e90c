"""The icon set: outline drawings in assets/icons, inked in the theme's colors."""

from functools import lru_cache

from PySide6.QtGui import QGuiApplication, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from explorer.asset_folder import ASSETS

_SIDE = 20


@lru_cache(maxsize=256)
def icon(name: str, color: str) -> QIcon:
    drawing = (ASSETS / "icons" / f"{name}.svg").read_bytes().replace(b"currentColor", color.encode())
    renderer, made = QSvgRenderer(drawing), QIcon()
    for side in {round(_SIDE * screen.devicePixelRatio()) for screen in QGuiApplication.screens()} | {2 * _SIDE}:
        for mode, opacity in ((QIcon.Mode.Normal, 1.0), (QIcon.Mode.Disabled, 0.3)):
            pixmap = QPixmap(side, side)
            pixmap.fill("transparent")
            with QPainter(pixmap) as painter:
                painter.setOpacity(opacity)
                renderer.render(painter)
            # A pixmap that was painted on keeps its paint engine, which is larger than it is.
            made.addPixmap(pixmap.copy(), mode)
    return made
