"""The options that override what the reader infers from a file."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    """The keyword arguments of `read_table`, which documents them."""

    sheet: str | int | None = None
    sep: str | None = None
    header: int | None = None
    decimal: str | None = None
    dayfirst: bool | None = None
    text: str | Sequence[str] = ()
    needed: Sequence[str] | None = None
    encoding: str | None = None
    missing: str | float | Sequence[str | float] | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise ValueError(f'decimal must be "." or ",", not {self.decimal!r}.')
