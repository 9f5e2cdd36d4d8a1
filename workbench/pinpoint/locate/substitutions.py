"""Edits that give the port the Python's traced values after a statement, or make a condition go the Python's way."""

import re

from tree_sitter import Node

from workbench.pinpoint.locate.blame import Blame
from workbench.pinpoint.locate.differences import Difference
from workbench.syntax.builder import text_of
from workbench.syntax.small_edits import SmallEdit

_CONSTANT = re.compile(r"^((?:export )?)const\b")


def substitution(blame: Blame, difference: Difference, root: Node) -> SmallEdit | None:
    """None where the trace does not hold what the Python had there. `root` is of the difference's file."""
    point = difference.point
    if difference.callee is not None or blame.statement(difference) not in (point.piece.target if point.piece else ()):
        return None
    if difference.kind == "path":
        return _branch(blame, difference, root) if point.kind == "before" else None
    statement, names = point.statements[1], [each for each in point.variables if each.javascript[0] != "<"]
    if point.kind not in ("after", "iteration") or statement.implicit or not names:
        return None
    # A constant cannot be assigned, but by then its contents have been replaced.
    places = ((f"this{each.javascript}" if each.javascript[0] == "." else each.javascript, each.slot) for each in names)
    giving = "".join(f"try{{{name}=__wb_python.value({slot},{name})}}catch{{}}" for name, slot in places)
    giving = f"__wb_python.step({point.id});{giving}"
    span = statement.body if point.kind == "iteration" else statement.span
    if span is None:
        return None
    old = blame.target.files[statement.file].data[slice(*span)].decode()
    text = f"{{{giving}{old}}}" if point.kind == "iteration" else _CONSTANT.sub(r"\1let", f"{old};{giving}")
    return SmallEdit(blame.statement(difference), span, f"{{{text}}}" if statement.bare else text, old)


def _branch(blame: Blame, difference: Difference, root: Node) -> SmallEdit | None:
    """The Python's condition held where its next step in that function is the first of the body."""
    point, statement = difference.point, blame.statement(difference)
    body = blame.walk.plan.points.get(point.id + 1)
    node = root.descendant_for_byte_range(*statement.span)
    condition = node.child_by_field_name("condition") if node else None
    if condition is None or body is None or {statement.kind, point.statements[0].kind} != {"if"}:
        return None
    if body.kind != "before" or any(body.statements[side].id != point.statements[side].id + 1 for side in (0, 1)):
        return None
    text = f"(__wb_python.branch({point.id},{body.id})({text_of(condition)}))"
    return SmallEdit(statement, (condition.start_byte, condition.end_byte), text, text_of(condition))
