"""The demo's chat page: a window on the stand-in workspace."""

from bot.demo.page.actions import Starter
from bot.demo.page.server import add_page

__all__ = ["Starter", "add_page"]
