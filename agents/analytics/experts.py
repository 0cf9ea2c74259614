"""An expert is a declaration, not code: a domain, the words that point to it, and its tables."""

from pathlib import Path

import yaml
from pydantic import Field, TypeAdapter

from agents.analytics.catalog import Catalog
from agents.analytics.files import reading
from agents.data import Data
from agents.errors import SettingsError, did_you_mean


class Expert(Data, frozen=True):
    key: str = Field(pattern=r"^[a-z][a-z0-9_]*$")
    """What a person types before a colon to ask this expert."""
    agent: str = Field(pattern=r"^[a-z][a-z0-9_]*$")
    title: str
    focus: str
    """Tells the orchestrator what to bring here."""
    keywords: tuple[str, ...] = ()
    """Stems. Latin ones match at the start of a word, Hangul ones anywhere; case does not matter."""
    tables: tuple[str, ...]
    """Each as `dataset.table`. They choose what the expert is told about, and grant nothing."""
    instructions: str = ""
    active: bool = True


def load_experts(path: Path, catalog: Catalog) -> tuple[Expert, ...]:
    with reading(path) as text:
        experts = TypeAdapter(tuple[Expert, ...]).validate_python(yaml.safe_load(text))
        for names in ([expert.key for expert in experts], [expert.agent for expert in experts]):
            if repeated := [name for name in names if names.count(name) > 1]:
                raise SettingsError(f"two experts are called {repeated[0]}. Rename one.")
        known = [table.name for table in catalog.tables]
        for expert in experts:
            for name in expert.tables:
                if name not in known:
                    raise SettingsError(
                        f"{expert.key} names no known table: {name}. {did_you_mean(name, known)}"
                    )
        return experts
