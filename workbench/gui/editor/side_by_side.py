"""The two panes, tied together by the source map."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.gui.editor.connectors import Connectors
from workbench.gui.editor.pane import Pane
from workbench.gui.editor.text_area import Editor
from workbench.gui.state.document import is_port
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import row
from workbench.gui.widgets.qt_text import name_at
from workbench.gui.widgets.theme import code_font
from workbench.gui.widgets.wording import quoted
from workbench.pinpoint.details.explanations import Lines, PairedStep
from workbench.project.editing import source_map
from workbench.project.settings.editing import Undoing

MAX_GAP = 200  # Lines that scrolling looks past for one that has a counterpart.


class SideBySide(QWidget):
    translate_asked = Signal()
    cursor_moved = Signal()
    active_changed = Signal()  # The pane that commands act on, or its file.

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.follows = session, True
        self.left = self.active = Pane(session.open_files, "Python", is_left=True)
        self.right = Pane(session.open_files, "JavaScript", is_left=False)
        self.panes = self.left, self.right
        self.setLayout(layout := row(self.left, Connectors(self.left.editor, self.right.editor), self.right, spacing=0))
        layout.setStretch(0, 1)
        layout.setStretch(2, 1)
        self._scrolling = False
        self._step: PairedStep | None = None
        for pane, other in (self.panes, self.panes[::-1]):
            editor = pane.editor
            pane.file_changed.connect(self._mark_bands)
            pane.file_changed.connect(self._mark_report)
            pane.file_changed.connect(self.active_changed)
            editor.verticalScrollBar().valueChanged.connect(partial(self._scroll_along, editor, other.editor))
            editor.cursorPositionChanged.connect(self._light)
            editor.pointed.connect(partial(self._light, editor))
            editor.focused.connect(partial(self._activate, pane))
            editor.used.connect(session.hold_still)
            editor.definition_asked.connect(self.go_to_definition)
        session.map_changed.connect(self._mark_bands)
        session.map_changed.connect(self._find_port)
        session.overview_changed.connect(self._find_port)
        session.finding_changed.connect(self._show_finding)
        session.work.wrote.connect(lambda text: self.right.preview(self.right.name or ".mjs", text))
        session.state_changed.connect(self._end_preview)

    def set_reading(self, *, wrap: bool, fold_documentation: bool) -> None:
        for pane in self.panes:
            pane.editor.set_wrap(wrap)
            pane.editor.folds.fold_documentation(fold_documentation)

    def set_zoom(self, zoom: int) -> None:
        for pane in self.panes:
            pane.editor.set_code_font(code_font(zoom))
            pane.editor.marks_changed.emit()

    def _activate(self, pane: Pane) -> None:
        self.active = pane
        self.active_changed.emit()
        self._light()

    def _partner(self, name: str) -> str | None:
        modules = self.session.overview.modules if self.session.overview else ()
        module = next((module for module in modules if name in (module.source, module.port)), None)
        if module and (module.has_port or is_port(name)):
            return module.source if is_port(name) else module.port
        return self.session.line_map.partner(name)

    def show_file(self, name: str, line: int | None = None) -> None:
        """With its counterpart beside it."""
        pane, other = self.panes[::-1] if is_port(name) else self.panes
        already_paired = (self.left.name, self.right.name) in self.session.line_map.bands and pane.name == name
        if not already_paired and (partner := self._partner(name)):
            other.open(partner)
        self._activate(pane)
        pane.open(name, line)
        if not already_paired and not is_port(name) and not self._partner(name):
            self._offer_port(name)

    def _offer_port(self, source: str) -> None:
        modules = self.session.overview.modules if self.session.overview else ()
        if port := next((module.port for module in modules if module.source == source), None):
            if (file := self.session.open_files.documents.get(port)) and (file.modified or file.content.stamp):
                self.right.open(port)
                return
            choices = ("Translate…", self.translate_asked.emit), ("Write it myself", partial(self.right.open, port))
            self.right.show_hint(port, "No port yet", "Translate this module, or write its port here.", *choices)

    def _find_port(self) -> None:
        shown = self.right.file
        is_gone = shown and shown.in_conflict and not shown.on_disk and not shown.modified
        if self.left.name and (not shown or is_gone) and (partner := self._partner(self.left.name)):
            self.right.open(partner)

    def _end_preview(self) -> None:
        if self.right.previewing and not self.session.activity:
            self.right.end_preview()
            self.right.name = None
            self.show_file(self.left.name or "")

    def show_lines(self, source: Lines, target: Lines) -> None:
        self._scrolling, trackers = True, self.session.report_lines
        for pane, (name, lines) in zip(self.panes, (source, target), strict=True):
            if lines:
                pane.open(name, (trackers[name].now(lines[0]) if name in trackers else 0) or lines[0])
        if source[1] and target[1] and self.left.file and self.right.file:
            self.left.editor.scroll_to(self.left.editor.line, self.right.editor.rows_above(self.right.editor.line))
        self._scrolling = False
        self._activate(self.right)
        if source[1] and not target[1]:
            self.show_file(source[0])

    def _show_finding(self) -> None:
        self._step = None
        if (found := self.session.finding) and not self.session.holds_still:
            self.show_lines((found.source_file, found.source_lines), (found.target_file, found.target_lines))
        self._mark_report()

    def show_step(self, step: PairedStep | None) -> None:
        self._step = step
        if step:
            self.show_lines(step.source, step.target)
        self._mark_report()

    def _mark_bands(self) -> None:
        files, session = [pane.file for pane in self.panes], self.session
        packed = session.line_map.bands.get((files[0].name, files[1].name)) if files[0] and files[1] else None
        bands = packed.open() if packed else []
        for pane, file, lines in zip(self.panes, files, ([b[0] for b in bands], [b[1] for b in bands]), strict=True):
            marks = pane.editor.marks
            marks.bands, marks.pinned = lines, {number for number, band in enumerate(bands) if band[2]}
            marks.band_of = {line: number for number, band in enumerate(lines) for line in band}
            if file:
                marks.map_lines = session.map_lines.get(file.name) or file.track()
            marks.lit = -1
        self._light()

    def _mark_report(self) -> None:
        report, chosen, step = self.session.report, self.session.finding, self._step
        for pane in self.panes:
            if pane.file is None or report is None:
                continue
            marks, name, is_left = pane.editor.marks, pane.file.name, pane is self.left
            locations = [
                (found, found.source_lines if is_left else found.target_lines)
                for found in report.findings
                if name == (found.source_file if is_left else found.target_file)
            ]
            marks.report_lines = self.session.report_lines.get(name) or pane.file.track()
            marks.suspects = {line: quoted(found.message) for found, lines in reversed(locations) for line in lines}
            marks.chosen = next((lines for found, lines in locations if found is chosen), ())
            marks.unreached = set((report.unreached_source if is_left else report.unreached_target).get(name, ()))
            marks.step = dict([step.source, step.target]).get(name, ()) if step else ()
            pane.strip.redraw()
            _repaint(pane.editor)

    def _light(self, editor: Editor | None = None, line: int = 0) -> None:
        """The band under the pointer, or else under the cursor."""
        if not (editor and line):
            editor, line = self.active.editor, self.active.editor.line
            self.cursor_moved.emit()
        band = editor.marks.band_at(line)
        for pane in self.panes:
            if pane.editor.marks.lit != band:
                pane.editor.marks.lit = band
                _repaint(pane.editor)

    def _scroll_along(self, editor: Editor, other: Editor, value: int) -> None:
        """Keeps one band level: the top one at the file's start, the bottom one at its end, and so on between."""
        bar = editor.verticalScrollBar()
        if self._scrolling or not self.follows or not bar.maximum():
            return
        share = value / bar.maximum()
        anchor = editor.document().findBlockByLineNumber(value + round(share * bar.pageStep())).blockNumber() + 1
        near = (anchor + distance * sign for distance in range(MAX_GAP) for sign in (-1, 1))
        for line in near:
            if (band := editor.marks.band_at(line)) is not None and (theirs := _counterparts(other, band)):
                self._scrolling = True
                other.scroll_to(theirs[0], editor.rows_above(editor.marks.lines_of(band)[0]))
                self._scrolling = False
                return

    def go_to_counterpart(self) -> None:
        other = self.panes[self.active is self.left].editor
        band = self.active.editor.marks.band_at(self.active.editor.line)
        if band is not None and (lines := _counterparts(other, band)):
            other.go_to(lines[0])
        elif self.active.file:  # The port may have put it in another file than the one beside it.
            name, line = self.active.file.name, self.active.editor.marks.map_lines.then(self.active.editor.line)
            if found := self.session.line_map.counterpart(name, line):
                self.panes[self.active is self.left].open(*found)
        other.setFocus()

    def function_at_cursor(self) -> tuple[str, str] | None:
        """The module, and the name of the Python function that the cursor is in or that it is in the port of."""
        left, modules = self.left.editor, self.session.overview.modules if self.session.overview else ()
        band = self.right.editor.marks.band_at(self.right.editor.line) if self.active is self.right else None
        line = next(iter(_counterparts(left, band)), left.line) if band is not None else left.line
        for module in (module for module in modules if module.source == self.left.name):
            if above := [function for function in module.functions.open() if 0 < function.line <= line]:
                return module.source, max(above, key=lambda function: function.line).name
        return None

    def go_to_definition(self) -> None:
        pane, session = self.active, self.session
        name, is_member = name_at(pane.editor.textCursor())
        if pane.file and name:
            texts = session.open_files.texts()
            job = partial(
                source_map.definition_of, session.location, texts, pane.file.name, pane.editor.line, name, is_member
            )
            session.quick_jobs.ask(job, lambda found: self.show_file(*found))

    def pair_lines(self) -> None:
        self._correct("Paired by hand, and kept in the settings.", source_map.pair_lines)

    def forget_pairing(self) -> None:
        self._correct("The pairing is forgotten.", source_map.forget_pairing)

    def _correct(self, done: str, change: Callable[..., Undoing]) -> None:
        chosen = [(pane.file.name, pane.editor.selected_lines()) for pane in self.panes if pane.file]
        if len(chosen) == len(self.panes):
            job = partial(change, self.session.location, self.session.open_files.texts(), *chosen)
            self.session.amend(done, job, check=False, worker=self.session.mapper)


def _counterparts(editor: Editor, band: int) -> Sequence[int]:
    return editor.marks.lines_of(band) if band < len(editor.marks.bands) else ()


def _repaint(editor: Editor) -> None:
    editor.viewport().update()
    editor.marks_changed.emit()
