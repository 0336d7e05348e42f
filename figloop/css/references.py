"""How written CSS refers to the variables that supply its values."""

from __future__ import annotations

from abc import ABC, abstractmethod

from figloop.design.model import Color


class References(ABC):
    @abstractmethod
    def refer(self, variable: str | None, value: str) -> str:
        """`var(--name)` where the variable with this id can stand for the value; otherwise the value."""

    def color(self, color: Color, variable: str | None, opacity: float = 1) -> str:
        return self.refer(variable, color.faded(opacity).hex)
