"""Writing what the built-in translator made."""

from pathlib import Path

from workbench.project.author import Author
from workbench.project.migration import Migration, Written
from workbench.translate.by_rules import RulesPort, is_untouched
from workbench.translate.edits import is_as_written, note_written


def save_translated(
    migration: Migration, port: RulesPort, files: dict[Path, bytes], *, keeps_backups: bool = True
) -> Written:
    """Files of the port, as the translator made them."""
    ports, written = {module.target for module in port.modules}, Written()
    for path, data in files.items():
        is_worth_keeping = (keeps_backups and path in ports) or not (is_as_written(path) or is_untouched(path))
        written[path] = migration.save(path, data, _author_of(migration, port, path), backup=is_worth_keeping)
    note_written(files)
    return written


def _author_of(migration: Migration, port: RulesPort, path: Path) -> Author:
    source = next((module.source for module in port.modules if module.target == path), None)
    if source is None:
        return Author("translator", note="what the ports use")
    rewrites = {name: rewrite for (file, name), rewrite in port.rewrites.items() if file == source}
    note = f"from {migration.name_of(source.path)}"
    if rewrites:
        note += f"; the model wrote {', '.join(rewrites)}"
    model = next((rewrite.model for rewrite in rewrites.values()), None)
    return Author("translator", model, "\n\n".join(item.prompt for item in rewrites.values()) or None, note)
