"""A plan as probes: text added to the JavaScript without moving any line, and sites for the Python child."""

from typing import Any

from workbench.execution.insertions import Insertions
from workbench.execution.tracepoints import Point, TracePlan
from workbench.syntax.outline import Program, Scope, Statement

Sites = list[dict[str, dict[str, int]]]


def counter_of_scope(program: Program, scope: Scope) -> int:
    """Each statement has the counter of its own id; the functions' entries come after those."""
    return len(program.statements) + scope.id


def counters(program: Program) -> int:
    return len(program.statements) + len(program.scopes)


def _site(sites: Sites, statement: Statement) -> dict[str, int]:
    return sites[statement.file].setdefault(f"{statement.line}:{statement.column}", {})


def counting_sites(source: Program) -> Sites:
    sites: Sites = [{} for _ in source.files]
    for statement in source.statements:
        if statement.runs:
            _site(sites, statement)["count"] = statement.id
    for scope in source.scopes:
        if scope.kind == "function" and scope.header is not None:
            _site(sites, source.statements[scope.header])["entered"] = counter_of_scope(source, scope)
    return sites


def tracing_sites(plan: TracePlan, *, with_coverage: bool) -> Sites:
    source = plan.source_map.source
    sites: Sites = [{} for _ in source.files]
    for point in plan.points.values():
        if point.kind != "exit" or not point.scope.lazy:
            _site(sites, point.statements[0])[point.kind] = point.id
        if point.kind == "exit":
            for statement in source.bodies[point.scope.id]:
                if _gives(statement, point.scope):
                    _site(sites, statement)["give"] = point.id
    for statement in source.statements if with_coverage else ():
        if statement.runs:
            _site(sites, statement)["ran"] = statement.id
    return sites


def _gives(statement: Statement, scope: Scope) -> bool:
    """A generator hands values out at each `yield`, and any other function at each `return`."""
    if statement.inline:
        return False
    return (
        statement.kind == "simple" and statement.words[:1] == ("yield",) if scope.lazy else statement.kind == "return"
    )


def point_tables(plan: TracePlan) -> tuple[list[Any], list[Any]]:
    """For each tracer, the variables to write at each point."""
    tables: tuple[list[Any], list[Any]] = (
        [[]] * (max(plan.points, default=0) + 1),
        [[]] * (max(plan.points, default=0) + 1),
    )
    for point in plan.points.values():
        receiver = point.scope.receiver
        tables[0][point.id] = [[v.slot, v.python, receiver if v.python[0] == "." else None] for v in point.variables]
        tables[1][point.id] = [[v.slot, v.javascript] for v in point.variables]
    return tables


def instrument(plan: TracePlan) -> list[str]:
    """The text of each of the port's files, with probes."""
    return _Instrumenter(plan).texts()


def _readers(point: Point) -> str:
    def reader(name: str) -> str:
        if name[0] == "<":
            return "0"
        if name[0] == "." and name[1] != "#":
            return f'()=>__wb.field(this,"{name[1:]}")'
        return f"()=>{'this' if name[0] == '.' else ''}{name}"

    return f"[{','.join(reader(variable.javascript) for variable in point.variables)}]"


def _step(point: Point | None) -> str:
    if point is None:
        return ""
    test = "__wb.mark()" if point.kind in ("entry", "iteration") else "__wb.on"
    return f"{test}&&__wb.step(__wbf,{point.id},{_readers(point)});"


class _Instrumenter:
    def __init__(self, plan: TracePlan) -> None:
        self.target = plan.source_map.target
        self.points = {(point.kind, point.statements[1].id): point for point in plan.points.values()}
        self.traced = {plan.source_map.scopes[point.scope.id] for point in plan.points.values()}
        self.insertions = Insertions(self.target.files)
        self.wrap = self.insertions.wrap

    def texts(self) -> list[str]:
        # A scope's header precedes those of the scopes inside it, so this goes from the outside in.
        for scope in self.target.scopes:
            if scope.kind != "class" and scope.file not in self.target.unparsed:
                self.scope(scope)
        return self.insertions.texts()

    def scope(self, scope: Scope) -> None:
        body = self.target.bodies[scope.id]
        leave = None
        if scope.header is None:
            opening, closing = "var __wbf=__wb.top;", ""
        else:
            entry, leave = self.points.get(("entry", scope.header)), self.points.get(("exit", scope.header))
            number = counter_of_scope(self.target, scope)
            opening = f"const __wbf=__wb.enter({number},{int(scope.id in self.traced)});{_step(entry)}"
            closing = f";{'void 0'.join(_giving(None if scope.lazy else leave))};" if scope.id in self.traced else ""
        if scope.body is not None:
            self.wrap(scope.file, scope.body, ";" + opening, closing)
        else:
            self.wrap(scope.file, body[0].span, "{" + opening, "}")
        for statement in body:
            if statement.runs:
                gives = _gives(statement, scope)
                leaves = scope.id in self.traced and (gives or (statement.kind == "return" and not statement.inline))
                self.statement(
                    statement, _giving(leave if gives else None) if leaves and scope.header is not None else None
                )

    def statement(self, statement: Statement, leave: tuple[str, str] | None) -> None:
        before, after = (self.points.get((kind, statement.id)) for kind in ("before", "after"))
        opening = f";{_step(before)}__wb.at(__wbf,{statement.id});" + ("return " if statement.implicit else "")
        closing = f";{_step(after)}" if after else ""
        if leave and statement.value is None and statement.kind == "return":
            opening += "void 0".join(leave) + ";"
        self.wrap(
            statement.file,
            statement.span,
            ("{" if statement.bare else "") + opening,
            closing + ("}" if statement.bare else ""),
        )
        if leave and statement.value is not None:
            first, last = leave
            self.wrap(statement.file, statement.value, f" {first}(", f"){last}")
        if statement.body is not None:
            # Entering the body again shows that the loop is running, even where the body is empty.
            probes = f"__wb.at(__wbf,{statement.id});{_step(self.points.get(('iteration', statement.id)))}"
            start, end = statement.body
            if self.target.files[statement.file].data[start : start + 1] == b"{":
                self.wrap(statement.file, (start + 1, end - 1), probes, "")
            else:
                self.wrap(statement.file, statement.body, "{" + probes, "}")


def _giving(point: Point | None) -> tuple[str, str]:
    """What goes around a value that leaves a function. Even with no point, the tracer must know who runs next."""
    if point is None:
        return "__wb.give(__wbf,0,", ",false)"
    return f"__wb.give(__wbf,{point.id},", f",__wb.on&&{_readers(point)})"
