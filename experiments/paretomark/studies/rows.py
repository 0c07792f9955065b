"""What tasks and analyses return."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

Row = dict[str, Any]
"""Plain text, numbers and None, so that it can be stored as JSON."""

Rows = dict[str, list[Row]]
"""Rows by the name of the table that they belong to."""


def rows_of(frame: pd.DataFrame) -> list[Row]:
    """Plain values, with None for what is missing."""
    plain = frame.astype(object).where(frame.notna(), None)
    return [dict(zip(frame.columns, row, strict=True)) for row in plain.to_numpy().tolist()]


@dataclass
class Findings:
    """What a study learnt about one configuration as a whole."""

    tables: Rows = field(default_factory=dict)
    metrics: dict[str, float] = field(default_factory=dict)
    """Headline numbers, logged on MLflow's parent run."""
    conclusions: list[str] = field(default_factory=list)
    """Sentences for the closing summary and the top of the report."""
    skipped: dict[str, str] = field(default_factory=dict)
    """Why each analysis that was not done was not."""
