"""The `warehouse` section of the settings."""

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, ByteSize, Field, TypeAdapter, field_validator

from agents.data import Data

MIN_BYTES = 10 * 2**20
"""BigQuery bills at least this much, so a lower cap fails every query on a table."""

_PROJECT = r"(?:[a-z0-9.-]+:)?[a-z][a-z0-9-]*"


def _size(given: object) -> int:
    try:
        size = int(TypeAdapter(ByteSize).validate_python(given))
    except (ValueError, OverflowError):
        raise ValueError("write a size, such as 10GB or 500 MiB") from None
    if size < MIN_BYTES:
        raise ValueError("write at least 10 MiB, the least that BigQuery bills")
    return size


Size = Annotated[int, BeforeValidator(_size)]


class BigQuerySettings(Data, frozen=True):
    kind: Literal["bigquery"]
    project: str
    """Runs the jobs, and pays for them."""
    datasets: tuple[str, ...]
    """Each as `dataset` or `other-project.dataset`."""
    location: str | None = None
    max_bytes: Size = 10 * 10**9
    daily_bytes: Size = 100 * 10**9
    """For each person."""
    time_limit_seconds: float = Field(default=120, gt=0, le=6 * 3600)
    conversational_analytics: bool = False
    dataplex: bool = False

    @field_validator("project")
    @classmethod
    def _is_a_project(cls, project: str) -> str:
        if not re.fullmatch(_PROJECT, project):
            raise ValueError("write the project's id, such as acme-analytics, not its name or number")
        return project

    @field_validator("datasets")
    @classmethod
    def _are_distinct_datasets(cls, datasets: tuple[str, ...]) -> tuple[str, ...]:
        if not datasets:
            raise ValueError("name at least one dataset")
        names = [dataset.rpartition(".")[2] for dataset in datasets]
        for dataset, name in zip(datasets, names, strict=True):
            if not re.fullmatch(rf"(?:{_PROJECT}\.)?\w+", dataset, re.ASCII):
                raise ValueError(f"write dataset or project.dataset, not {dataset}")
            # Queries, experts and a channel's access all name a dataset without its project.
            if names.count(name) > 1:
                raise ValueError(f"two datasets are called {name}. Keep one, and reach the other by views")
        return datasets

    @property
    def full_datasets(self) -> tuple[str, ...]:
        """Each as `project.dataset`."""
        return tuple(name if "." in name else f"{self.project}.{name}" for name in self.datasets)
