"""How an expert returns a question that was wrongly brought to it."""

from typing import Any

from google.adk.tools.base_tool import BaseTool
from google.adk.tools.tool_context import ToolContext
from google.genai import types

from agents.errors import Mistake
from agents.turn import current_turn

TRANSFER = "transfer_to_agent"


class HandBack(BaseTool):
    """ADK's own transfer to a parent would also have the expert take the next message, unrouted."""

    def __init__(self, parent: str) -> None:
        super().__init__(
            name=TRANSFER,
            description=f"Gives the question to {parent}. Only for one that lies outside your focus.",
        )
        names = {"agent_name": {"type": "string", "enum": [parent]}}
        self._schema = {"type": "object", "properties": names, "required": ["agent_name"]}

    def _get_declaration(self) -> types.FunctionDeclaration:
        return types.FunctionDeclaration(
            name=self.name, description=self.description, parameters_json_schema=self._schema
        )

    async def run_async(self, *, args: dict[str, Any], tool_context: ToolContext) -> dict[str, Any]:
        turn = current_turn.get()
        if turn.handed_back_by:
            raise Mistake("This question has been handed back once. Answer it, or say why you cannot.")
        turn.handed_back_by, turn.route = tool_context.agent_name, None
        turn.pass_on("sql")
        return {}
