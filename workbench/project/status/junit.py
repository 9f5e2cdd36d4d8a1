"""A status as JUnit XML, for CI servers."""

import os
import re
from pathlib import Path
from xml.etree import ElementTree

from workbench.project.status.functions import FunctionState
from workbench.project.status.summary import Status, failing_states
from workbench.syntax.files import write_bytes

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_junit(status: Status, path: Path, *, strict: bool) -> None:
    """Replaces an earlier status without a backup, and keeps any other file."""
    ours = path.is_file() and os.access(path, os.R_OK) and b'<testsuites name="workbench"' in path.read_bytes()[:200]
    write_bytes(path, junit_xml(status, strict=strict), keep=not ours)


def junit_xml(status: Status, *, strict: bool) -> bytes:
    """A suite for each module and a case for each function, plus one case for the project as a whole."""
    failing = failing_states(strict)
    whole = status.objection or (("same", None) if status.has_compared else ("unknown", "nothing was compared"))
    root = ElementTree.Element("testsuites", name="workbench")
    for module, functions in {**status.modules, "project": [FunctionState("project", 0, "check", *whole)]}.items():
        failures = sum(function.state in failing for function in functions)
        skipped = sum(function.state != "same" for function in functions) - failures
        suite = _add(root, "testsuite", name=module, tests=len(functions), failures=failures, errors=0, skipped=skipped)
        for function in functions:
            case = _add(suite, "testcase", classname=module, name=function.name, file=module, line=function.line)
            if function.state != "same":
                message = ": ".join(filter(None, (function.state.replace("-", " "), function.detail)))
                _add(case, "failure" if function.state in failing else "skipped", message=message)
    ElementTree.indent(root)
    xml: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return xml + b"\n"


def _add(parent: ElementTree.Element, tag: str, **values: object) -> ElementTree.Element:
    return ElementTree.SubElement(parent, tag, {name: _NOT_XML.sub("?", str(value)) for name, value in values.items()})
