"""What is said to Handrail about the conversation itself. No agent hears these."""

import re
from dataclasses import dataclass

from agents.assistant import Assistant
from agents.errors import HandrailError
from agents.requests import Request
from agents.updates import Text
from bot.store.items import Question, is_dm
from bot.store.ledger import Ledger
from bot.store.threads import Threads
from bot.work.forgetting import Forgetting

LONGEST_ASIDE = 40
_AGREEMENT = re.compile(
    r"(?:(?:y|yes|yep|yeah|ok|okay|sure|approved?|confirm(?:ed)?|go|ahead|do|it|please|proceed|lgtm"
    r"|네|예|응|승인|진행|해|줘|주세요|합니다)\b[\s,.!]*|승인|진행)+"
)
_POLITELY = r"(?:(?:please|thanks|thank you|ok|handrail)[ ,.]+)*(?:{})(?:[ ,]+(?:please|now|thanks))*[.!]*"
_HUSH = re.compile(
    _POLITELY.format(
        r"(?:be |go |keep |stay )?(?:quiet|silent)|hush|shh+|shush|shut up|mute(?: this thread)?|go away"
        r"|leave(?: us| this thread| the thread)?"
        r"|stop(?: (?:listening|replying|answering|responding|talking))?"
        r"|(?:조용히?|그만)(?: ?(?:해|해 ?줘|해 ?주세요))?"
    )
)
_FORGET = re.compile(_POLITELY.format(r"forget(?: (?:this|the|our) (?:thread|conversation|history))"))


@dataclass(frozen=True, kw_only=True)
class Asides:
    assistant: Assistant
    ledger: Ledger
    threads: Threads
    forgetting: Forgetting

    async def reply(self, question: Question, request: Request) -> Text | None:
        text = request.text.casefold()
        if text == "help" or not (text or request.orchestrator == "triage"):
            hint = "Ask me a question here, or see /handrail help."
            return Text(text=hint, source="handrail", choices=self.assistant.suggest(request))
        said = await self._short_reply(question, text) if len(text) < LONGEST_ASIDE else None
        return Text(text=said, source="handrail") if said else None

    async def _short_reply(self, question: Question, text: str) -> str | None:
        if _HUSH.fullmatch(text):
            if is_dm(question.channel):
                return "In a DM, I speak only when you do. The Stop button ends a turn that is running."
            await self.threads.hush(question.conversation, by=question.id)
            return "I will keep quiet in this thread until someone mentions me."
        if _FORGET.fullmatch(text):
            try:
                return await self.forgetting.forget(question, question.channel, question.thread)
            except HandrailError as error:
                return str(error)
        if _AGREEMENT.fullmatch(text):
            waiting = [a for a in await self.ledger.waiting() if a.conversation == question.conversation]
            if waiting:
                return (
                    f"Nothing was changed. Only the Approve button on the card can: {waiting[-1].plan.title}."
                )
        return None
