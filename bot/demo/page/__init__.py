"""The demo's chat page: a window on the stand-in workspace."""

from bot.demo.page.server import Starter, add_page

__all__ = ["Starter", "add_page"]
