"""What the checks report, and how it is written."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass
from typing import Literal

from kgbuild.view import Sentence


@dataclass(frozen=True)
class Finding:
    severity: Literal["error", "warning"]
    """An error is a fault; a warning is for a person to judge."""
    check: str
    message: str
    details: tuple[str, ...] = ()
    """The axioms or rules that take part."""
    sentences: tuple[Sentence, ...] = ()

    def lines(self) -> Iterator[str]:
        yield f"{self.severity} ({self.check}): {self.message}"
        yield from (f"    {detail}" for detail in self.details)
        yield from (f"    > {sentence}" for sentence in self.sentences)
        yield ""


@dataclass(frozen=True)
class Report:
    findings: tuple[Finding, ...]
    """Errors come first."""
    reasoned: bool
    """Whether HermiT ran, which it does not without Java."""
    columns = ("finding", "severity", "check", "message", "details", *Sentence.columns)

    @property
    def errors(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.severity == "error")

    @property
    def ok(self) -> bool:
        return not self.errors

    def lines(self) -> Iterator[str]:
        for finding in self.findings:
            yield from finding.lines()
        errors = len(self.errors)
        yield f"Errors: {errors}. Warnings: {len(self.findings) - errors}."
        if not self.reasoned:
            yield "The reasoner did not run."
        elif all(finding.check != "logic" for finding in self.errors):
            yield "HermiT finds the ontology consistent, with no unsatisfiable class."

    def rows(self) -> Iterator[dict[str, str | int]]:
        """One for each sentence of each finding, or one for a finding that has none."""
        for number, finding in enumerate(self.findings, 1):
            about = (number, finding.severity, finding.check, finding.message)
            for place in map(astuple, finding.sentences) if finding.sentences else [()]:
                yield dict(
                    zip(self.columns, (*about, "\n".join(finding.details), *place), strict=False)
                )
