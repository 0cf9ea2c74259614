"""A stand-in for a Slack workspace. It speaks Slack's wire protocol and refuses what Slack would.

It shares no code or limits with the bot, so a test that passes through it is a second opinion.
"""

from bot.demo.workspace.api import Call
from bot.demo.workspace.directory import Channel, Group, Person
from bot.demo.workspace.files import File
from bot.demo.workspace.message import Message
from bot.demo.workspace.workspace import Ack, Workspace

__all__ = ["Ack", "Call", "Channel", "File", "Group", "Message", "Person", "Workspace"]
