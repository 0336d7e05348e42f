"""Runs a write only if neither Python nor the file finds a mistake in it, and else reports them all."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence
from typing import Any

from figloop.core.context import Access, Arguments, Context, Reply, Step
from figloop.core.errors import ToolError, gathering, on_line
from figloop.core.mistakes import combined, quoting
from figloop.write.needs import Need, answerable_without_library, needs_of

Locator = Callable[[ToolError], ToolError]  # adds where a mistake is: its command, or the text of its line


class Preflight:
    """The mistakes of one call, and the questions for the file, each asked once however many lines need it."""

    def __init__(self, context: Context) -> None:
        self.mistakes: list[ToolError] = []
        self._context = context
        self._questions: dict[str, tuple[Arguments, list[tuple[int | None, Locator]]]] = {}

    def add(self, mistakes: Sequence[ToolError], needs: Sequence[Need], locate: Locator) -> None:
        self.mistakes += map(locate, mistakes)
        for question, line in needs:
            self._questions.setdefault(repr(question), (question, []))[1].append((line, locate))

    def ask_file(self) -> None:
        """Adds the mistakes that the file finds, and drops the questions that it cannot answer yet."""
        self._ask_answerable()
        self._questions.clear()

    def _ask_answerable(self) -> None:
        """Asks in a reading call. Looking up a library key brings its item into the file, so keys wait for consent."""
        questions = self._needs()
        if questions and self._context.file()["mode"] != "allow":
            questions = answerable_without_library(questions)
        if questions:
            self._add_unmet(questions, self._context.run("check_needs", {"questions": questions}).value)
        for question in questions:
            del self._questions[repr(question)]

    def run(self, op: str, params: Arguments, access: Access = "write", **more: Any) -> Reply:
        if self.mistakes:
            # Without a file, the mistakes that are known are still the most useful answer.
            with contextlib.suppress(ToolError):
                if self._questions and self._context.files():
                    self._ask_answerable()
        elif self._questions and access != "read" and self._context.file()["mode"] in ("undecided", "ask"):
            self._ask_answerable()
        if self.mistakes:
            raise combined(self.mistakes)
        try:
            # Where nobody is asked, the questions travel with the write, which saves a round trip.
            needs = {"needs": self._needs()} if self._questions else {}
            return self._context.run(op, {**params, **needs}, access=access, **more)
        except ToolError as error:
            if "unmet" not in error.details:
                raise
            self._add_unmet(self._needs(), error.details["unmet"])
            raise combined(self.mistakes) from None

    def _needs(self) -> list[Arguments]:
        return [question for question, _ in self._questions.values()]

    def _add_unmet(self, questions: list[Arguments], unmet: list[Arguments]) -> None:
        places = [self._questions[repr(question)][1] for question in questions]
        for report in unmet:
            error = ToolError(report["code"], report["message"], report["hint"])
            self.mistakes += [locate(on_line(error, line)) for line, locate in places[report["need"]]]


def line_quoter(step: Step | None) -> Locator:
    lines = step.unseen_markup.split("\n") if step and step.unseen_markup else []
    return lambda error: quoting(error, lines)


def prepared(
    context: Context, prepare: Callable[[Context, Arguments], Step], arguments: Arguments
) -> tuple[Step, Preflight]:
    step = None
    with gathering() as mistakes:
        step = prepare(context, arguments)
    if step is None:
        raise combined(mistakes)
    preflight = Preflight(context)
    preflight.add(mistakes, needs_of(step), line_quoter(step))
    return step, preflight
