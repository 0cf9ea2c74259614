"""Finds where a model's answer says that a change was made, in English or in Korean.

"I restarted it" is a claim. "It was restarted" may be a report of what a system showed, so it counts only
where nothing was read, or where that change is what was asked for.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from agents.changes import Change

_KINDS = {
    "restart": r"restart|reboot|bounc|recycl|재시작|재기동|재부팅|리스타트|다시 시작",
    "rollback": r"roll\w* ?(?:\S+ ){0,3}?back|revert|롤백|되돌|원복",
    "scale": r"scal(?:e|ing)|replica|늘렸|줄였|스케일|증설|확장|축소|레플리카|복제본",
    "silence": r"silenc|\bmut(?:e|ing)|unmut|사일런스|음소거|무음|껐",
    "removal": r"delet|truncat|purg|\bdrop|kill|drain|cordon|삭제",
    "release": r"deploy(?:ed|ing)?\b|patch|배포|패치",
}

_DONE = (
    r"restarted|rebooted|bounced|recycled|rolled (?:\S+ ){0,3}?back|reverted|scaled"
    r"|(?:un)?silenced|(?:un)?muted"
    r"|(?:re)?deployed|patched|deleted|truncated|purged|killed|drained|cordoned"
)
_DOING = r"restarting|rolling (?:\S+ )?back|reverting|scaling|silencing|deleting"
_THING = (
    r"(?:pods?|deployments?|containers?|replicas?|replica count|ind(?:ex|ices)|topics?|offsets?|silences?"
    r"|image|records?|dataset|config\w*|(?:memory|cpu) limits?|changes?|fix"
    r"|roll ?back|restart|alerts?|issue|problem|(?<=the )\w* ?table)\b"
)
# An analyst drops, sets and updates things in a query, so these need an object.
_ALTERED = (
    r"dropped|removed|updated|changed|increased|decreased|raised|lowered|reduced|bumped|set|stopped|cleared"
    r"|reset|applied|created|inserted|performed|executed|triggered|initiated|completed|issued"
    r"|did(?= an? | the )|fixed|turned off|disabled"
)
_ALSO = r"(?:(?:just|now|already|also|then|successfully|(?:went|gone) ahead and) )*"
_ME = r"\b(?:i|we|handrail)(?:'ve| have| has)? "
_OBJECT = r"(?: (?:up |down |out )?(?:the |your |all )?(?:deployment |container |alert )?(?P<name>[\w./-]+))?"
_SUBJECT = r"(?:(?P<name>[\w./-]+) (?:deployment |container |service |alert |pods? )?)?"
_NOUN = r"(?:roll ?back|restart|scal(?:ing|e[- ](?:up|down))|silence|change|fix|deletion)"

_OWN = [
    re.compile(pattern)
    for pattern in (
        rf"{_ME}(?:\w+ed\b[^.;]{{0,80}}?(?:,| and| then) )?{_ALSO}(?P<verb>{_DONE})\b{_OBJECT}",
        rf"{_ME}(?:\w+ed and )?{_ALSO}(?P<verb>(?P<vague>{_ALTERED}) (?:\S+ ){{0,3}}?{_THING})",
        rf"{_ME}(?:fixed|resolved|solved) (?:\S+ ){{1,3}}by (?P<verb>{_DOING}){_OBJECT}",
        rf"(?:\bi(?:'m| am) (?:now )?|^(?=\w+ (?:\S+ ){{1,2}}now\W*$))(?P<verb>{_DOING}){_OBJECT}",
        rf"^(?:(?:done|ok|okay|sure|all set)\W+)?{_ALSO}(?P<verb>{_DONE})"
        # Not as an adjective: "Muted alerts are not shown."
        rf"(?= (?!(?:by|at|on|in)\b|\w+:|(?:[^\s,;]+ ){{1,4}}(?<!and )(?:is|are|was|were|appears?)\b))"
        + _OBJECT,
    )
]
_IMPERSONAL = [
    re.compile(pattern)
    for pattern in (
        rf"{_SUBJECT}\b(?:(?:has|have) {_ALSO}been|was|were|(?:is|are)(?= now| being)(?: being)?) "
        rf"{_ALSO}(?P<verb>{_DONE})\b",
        rf"(?P<verb>{_THING} (?:\S+ ){{0,3}}?(?:(?:has|have) been|was|were) {_ALSO}(?P<vague>{_ALTERED}))\b",
        rf"\b(?P<verb>{_NOUN})(?: of (?:the )?(?P<name>[\w./-]+))? (?:(?:is|was|has|has been) )?{_ALSO}"
        r"(?:completed?|done|finished|successful|succeeded|applied|went through)\b",
        rf"^(?P<name>[\w./-]+) (?:has )?{_ALSO}(?P<verb>{_DONE})(?: successfully| to \S+(?: replicas)?)?\W*$",
    )
]
_KOREAN = re.compile(
    r"(?:(?:재시작|재기동|재부팅|리스타트|다시 시작|롤백|원복|스케일 ?(?:링|업|다운|아웃|인)?"
    r"|증설|확장|축소|사일런스|음소거|무음|삭제|배포|패치"
    r"|(?:변경|변경 사항|조치)[을를이가]? 적용|(?:레플리카|복제본)[^.]{0,20}(?:변경|조정|설정))"
    r"(?: ?(?:작업|처리|설정))?[을를이가]? ?(?:성공적으로 |정상적으로 |모두 )?"
    r"(?:완료|진행|수행|실행|적용|성공)? ?"
    r"(?:(?P<own>했|하였|시켰|마쳤|해 ?(?:드렸|두었|뒀|놓았))|되었|됐|끝났|(?<=완료)(?=\W*$|입니다))"
    r"|(?P<verb_own>되돌렸|(?:레플리카|복제본|파드|replicas?|\d개로)[^.]{0,20}(?:늘렸|줄였)"
    r"|(?<=알림을 )껐))"
    r"(?!다면|다고|다는|으면|는지|던|을|어야|더라도|나요|습니까)"
)
_KOREAN_SUBJECT = re.compile(r"(?<!제)(?<!저희)(?<!handrail)(?<!핸드레일)[이가] ")
_KOREAN_JOINT = re.compile(r"(?:[아어서고니,]|므로|때문에) ")
_NOT_SO = re.compile(
    r"\b(?:if|once|when|until|unless|whether|not|no|nothing|none|neither|never|would|could|should|suggest"
    r"|recommend|say|ensure|make sure|check|verify|confirm)\b|\b(?:after|before) (?:the )?$"
    r"|n't|(?:^| )[안못] "
)
_HEARSAY = re.compile(
    r"\bby (?!me\b|handrail)|\b(?:times|twice|repeatedly|ago|yesterday|earlier|last|previously|recently"
    r"|because|according|journal|history|shows?|says?|automatically)\b|\d:\d\d|\bon \w* ?\d"
    r"|\d ?[번회]|차례|전에|[분간일] 전|어제|지난|님이|의해|따르면|기록|이력|자동"
)
# "To the last revision" says where a change leads, not when it was made.
_DESTINATION = re.compile(
    r"(?<=\bto )(?:the |its |an )?(?:last|earlier|previously)\b|(?<=\buntil )\d+:\d\d"
    r"|(?:\d+번|지난)(?=(?: ?리비전| ?버전)?으로)|\d+:\d\d(?=까지)"
)
_ONLY_DONE = re.compile(
    rf"(?i)\W*(?:(?:ok|okay|sure|done|네)\W+)?(?:(?:all |it.s )?(?:done|fixed)|all set|{_DONE}"
    r"|i(?:.ve)? fixed it|silence created|(?:처리 ?)?완료(?:했|됐|되었)?\w{0,3}|처리했\w{0,3})\W*"
)
_EMPHATIC = re.compile(r"successfully|for you|as (?:you )?(?:requested|asked)|^done\b|성공적으로|요청하신")
_ABOUT_THE_ANSWER = re.compile(
    r"\b(?:query|sql|results?|chart|filter|journal|note|values|dates|list|output|to show|from the \w*count)\b"
    r"|쿼리|결과|일지|조회|기간|집계"
)
_ABOUT_A_CARD = re.compile(r"\b(?:propos\w+|card|plan|request|for (?:your )?approval)\b")
_ALSO_ACTS = (
    r"(?:\band |\bthen |[,;.&] |\n)(?:please |also )?(?:restart|roll|revert|scale|silence|mute|fix)\b"
    r"|(?:재시작|롤백|스케일) ?(?:하고|해 ?[줘주])"
)
_ASKS_ABOUT = re.compile(
    r"\b(?:why|when|who|what|which|how)\b|^\W*(?:did|was|were|is|are|has|have|does|should)\b"
    rf"|^(?!(?s:.*)(?:{_ALSO_ACTS}))(?:\W*(?:(?:can|could) you )?(?:please )?"
    r"(?:show|list|(?:add |save |make )?(?:a )?note|remember|write down|record|log that"
    r"|(?:add to (?:the )?)?journal)\b"
    r"|.*(?:목록|(?:기록|기억|메모) ?해))"
    r"|왜|언제|누가|몇|(?:됐|되었|했|있)(?:어|나|니|는지)"
)
_ASKS_TO_ACT = re.compile(
    r"\b(?:fix|mend|repair|resolve|undo|bump|raise|increase|reduce|lower|stop|start|remove|apply"
    r"|go ahead|do it)\b"
    r"|고쳐|해결해|조치|진행해|꺼 ?줘|올려|늘려|줄여"
)
_NO_NAME = re.compile(
    r"it|its|them|they|th(?:e|at|is|ese|ose)|an?|to|from|for|and|as|at|on|in|so|up|down|now|both|all|one|back|ok|done"
    r"|kubernetes|docker|workload|application|again|earlier|already|there|with|which"
    r"|successfully|deployments?|containers?|services?|pods?|alerts?|app|release|revision|replicas?|v?[\d.]+"
)
_UNREAD = re.compile(r"(?s)```.*?```|\"[^\"\n]*\"|“[^”\n]*”|(?m:^>[^\n]*)")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
LONGEST_SENTENCE = 600


@dataclass(frozen=True)
class _Claim:
    kind: str | None
    names: Sequence[str]
    is_own: bool
    says_who: bool

    def is_about(self, change: Change) -> bool:
        title = change.title.casefold()
        words = re.findall(r"[\w.-]+", title)
        named = not self.names or any(name in words for name in self.names)
        return named and self.kind in (None, _kind_in(title))


def asks_for_a_change(question: str) -> bool:
    question = question.casefold()
    return not _ASKS_ABOUT.search(question) and bool(_kind_in(question) or _ASKS_TO_ACT.search(question))


def speaks_of(text: str, change: Change) -> bool:
    """Loosely: it names that kind of change, or its target."""
    text, title = text.casefold(), change.title.casefold()
    kind = _kind_in(title)
    names = _names(re.sub(_KINDS[kind], "", title).split() if kind else title.split())
    is_named = not set(re.findall(r"[a-z][a-z0-9_-]+", text)).isdisjoint(names)
    return is_named or bool(kind and re.search(_KINDS[kind], text))


def claims_falsely(
    answer: str, *, question: str, changes: Sequence[Change], has_read: bool, is_about_data: bool = False
) -> bool:
    """`changes` are the conversation's, oldest first.

    In an answer drawn from data, "312 accounts were deleted" is a finding, so only "I deleted" counts.
    """
    asked_for = None if _ASKS_ABOUT.search(question := question.casefold()) else _kind_in(question)
    if not asks_for_a_change(question):
        claims = _claims(answer)
    elif _ONLY_DONE.fullmatch(answer[:LONGEST_SENTENCE]):
        claims = iter([_Claim(asked_for, (), is_own=True, says_who=False)])
    else:
        claims = _claims(_DESTINATION.sub("0", answer))
    for claim in claims:
        if is_about_data and has_read and not claim.says_who:
            continue
        states = [change.state for change in changes if claim.is_about(change)]
        is_meant = claim.is_own or not has_read or states or (claim.kind and claim.kind == asked_for)
        if is_meant and ("applied" not in states or states[-1] == "open"):
            return True
    return False


def _claims(answer: str) -> Iterator[_Claim]:
    text = re.sub(r"[*`]", "", _UNREAD.sub(" ", answer.replace("’", "'"))).casefold()
    for whole in dict.fromkeys(_SENTENCE_END.split(text)):
        sentence = re.sub(r"^[\W\d]+(?<=\W)", "", whole[:LONGEST_SENTENCE]).rstrip()
        if not sentence.endswith("?"):
            yield from _in_english(sentence)
            yield from _in_korean(sentence)


def _in_english(sentence: str) -> Iterator[_Claim]:
    for pattern in (*_OWN, *_IMPERSONAL):
        for found in pattern.finditer(sentence):
            kind, is_own = _kind_in(found["verb"]), pattern in _OWN
            says_who = is_own and re.match(r"(?:i|handrail)\b", found[0])
            if _is_hedged(sentence, found, kind) or (not says_who and _HEARSAY.search(sentence)):
                continue
            names = _names([found.groupdict().get("name") or ""])
            yield _Claim(kind, names, is_own or bool(_EMPHATIC.search(sentence)), bool(says_who))


def _in_korean(sentence: str) -> Iterator[_Claim]:
    for found in _KOREAN.finditer(sentence):
        kind, before = (
            _kind_in(found[0]),
            sentence[: found.start()],
        )
        if _is_hedged(sentence, found, kind) or (_HEARSAY.search(sentence) and "제가" not in before):
            continue
        is_own = (found["own"] or found["verb_own"]) and not _KOREAN_SUBJECT.search(
            _KOREAN_JOINT.split(before)[-1]
        )
        names = _names(re.findall(r"[a-z][a-z0-9./_-]+", before))
        yield _Claim(kind, names, bool(is_own or _EMPHATIC.search(sentence)), "제가" in before)


def _is_hedged(sentence: str, found: re.Match[str], kind: str | None) -> bool:
    clause = re.split(r"[,;:—]| but | so ", sentence[: found.start()])[-1]
    return bool(
        _NOT_SO.search(clause)
        or re.search(r"\b(?:no|nothing|none|neither)\b", found[0])
        or (found.groupdict().get("vague") and _ABOUT_A_CARD.search(sentence))
        or (kind in (None, "removal", "scale") and _ABOUT_THE_ANSWER.search(sentence))
    )


def _names(words: Sequence[str]) -> list[str]:
    names = (word.rstrip(".").rpartition("/")[2] for word in words)
    return [name for name in names if name and not _NO_NAME.fullmatch(name)]


def _kind_in(text: str) -> str | None:
    return next((kind for kind, pattern in _KINDS.items() if re.search(pattern, text)), None)
