"""Looks for faults in a graph: contradictions, malformed facts and rules that conflict."""

import logging

from kgbuild.check import hermit
from kgbuild.check.conflicts import conflicts
from kgbuild.check.finding import Finding, Report
from kgbuild.check.logic import Reasoner, disjoint_parents
from kgbuild.check.shapes import violations
from kgbuild.errors import KgbuildError
from kgbuild.view import View

log = logging.getLogger(__name__)


def check(view: View) -> Report:
    stated = disjoint_parents(view)
    findings, reasoned = list(stated.values()), False
    if not hermit.has_java():
        log.warning("%s The other checks still run.", hermit.NO_JAVA)
    else:
        try:
            findings += Reasoner(view).findings(list(stated))
            reasoned = True
        except KgbuildError as error:
            findings.append(Finding("error", "logic", str(error)))
    findings += [*violations(view), *conflicts(view)]
    return Report(tuple(sorted(findings, key=lambda finding: finding.severity)), reasoned)
