"""The history's tables, as numbered migrations. A released migration is never edited; add another."""

from sqlite_utils import Database, Migrations

from workbench.paths import RESOURCES

FORMAT = 1  # The number of migrations; kept in the file as `PRAGMA user_version`.
APPLICATION_ID = int.from_bytes(b"MgWb")

migrations = Migrations("workbench")


@migrations()
def m001_first_tables(database: Database) -> None:
    # Written as SQL, because the sqlite3 shell's `.schema` then shows the comments.
    for statement in (RESOURCES / "history" / "001_first_tables.sql").read_text(encoding="utf-8").split(";\n")[:-1]:
        database.execute(statement)
    database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    database.execute("PRAGMA user_version = 1")
