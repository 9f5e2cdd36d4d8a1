"""A report on a port that was compiled: its lines in the sources, and whether the build is current."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from workbench.mapping.build_maps import BuildMap, read_build_map
from workbench.pinpoint.report import Finding, Report
from workbench.syntax.files import SourceFile


def _read_build_maps(files: Sequence[SourceFile]) -> dict[str, BuildMap]:
    return {str(file.path): build_map for file in files if (build_map := read_build_map(file))}


def check_build_is_current(report: Report, files: Sequence[SourceFile]) -> Report:
    """The verdict is on the built `files`, so it may not be `same` for sources that have changed since."""
    outdated = [path for build_map in _read_build_maps(files).values() for path in build_map.outdated]
    if not outdated:
        return report
    message = f"{outdated[0]} has changed since the port was built from it. Build again, or give the sources as TARGET."
    if report.verdict == "same":
        return replace(report, verdict="unknown", reason=message)
    return replace(report, notes=(*report.notes, message))


def _move_finding(finding: Finding, build_maps: Mapping[str, BuildMap]) -> Finding:
    build_map = build_maps.get(finding.target_file)
    if (
        not build_map
        or build_map.outdated
        or not finding.target_lines
        or finding.target_lines[0] not in build_map.lines
    ):
        return finding
    path = build_map.lines[finding.target_lines[0]][0]

    def move_lines(lines: Sequence[int]) -> tuple[int, ...]:
        origins = filter(None, map(build_map.lines.get, lines))
        return tuple(dict.fromkeys(line for source_path, line in origins if source_path == path))

    return replace(
        finding,
        target_file=path,
        target_lines=move_lines(finding.target_lines),
        target_column=None,
        steps=move_lines(finding.steps),
        built_location=f"{finding.target_file}:{finding.target_lines[0]}",
    )


def move_findings_to_sources(report: Report, files: Sequence[SourceFile]) -> Report:
    build_maps = _read_build_maps(files) if report.findings else {}
    return replace(report, findings=tuple(_move_finding(finding, build_maps) for finding in report.findings))
