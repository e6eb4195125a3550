"""Pictures: steps become scenes, which one player animates and one renderer prints."""

# Imports are lazy, because a passing homework check draws nothing.
lazy from . import figures
lazy from .figures.general import compare, curves, images, scatter, show
lazy from .player.api import explore, play
lazy from .player.offline import player_html
lazy from .player.playground import playground
lazy from .source import show_source

__all__ = [
    "compare",
    "curves",
    "explore",
    "figures",
    "images",
    "play",
    "player_html",
    "playground",
    "scatter",
    "show",
    "show_source",
]
