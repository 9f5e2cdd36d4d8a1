CREATE TABLE contents (  -- Every stored text, once.
    hash TEXT PRIMARY KEY,  -- SHA-256 of the bytes
    data NOT NULL           -- TEXT, or a BLOB where the bytes are not UTF-8
);
CREATE TABLE entries (  -- The timeline. Each entry is a revision or a run.
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at TEXT NOT NULL  -- UTC
);
CREATE TABLE revisions (
    id INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
    path TEXT NOT NULL, -- from the project's root
    content TEXT,       -- its hash in contents, or NULL where the file was deleted
    author TEXT NOT NULL,  -- user, model, translator, repair or workbench
    model TEXT,
    prompt TEXT,        -- in contents
    note TEXT
);
CREATE INDEX revisions_by_path ON revisions (path, id);
CREATE TABLE files (  -- The latest revision of each file.
    path TEXT PRIMARY KEY,
    revision INTEGER NOT NULL UNIQUE REFERENCES revisions
);
CREATE TABLE runs (  -- One check of the project.
    id INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
    verdict TEXT NOT NULL,  -- same, differs, syntax-error or unknown
    passed INTEGER NOT NULL,
    failed INTEGER NOT NULL,
    skipped INTEGER NOT NULL,
    accepted INTEGER NOT NULL,
    seconds REAL NOT NULL,
    versions TEXT NOT NULL,  -- of the workbench and Node
    inputs TEXT NOT NULL,    -- in contents: the settings, and the hash of each file that it rests on
    map TEXT,                -- in contents: the source map
    report TEXT NOT NULL     -- in contents: as `pinpoint --json` prints it
);
CREATE TABLE findings (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    rank INTEGER NOT NULL,  -- 1 for the best
    kind TEXT NOT NULL,
    target_file TEXT NOT NULL,
    target_line INTEGER,
    source_file TEXT NOT NULL,
    source_line INTEGER,
    message TEXT NOT NULL,
    call TEXT,
    cause TEXT,
    calls_broken INTEGER NOT NULL,
    PRIMARY KEY (run, rank)
);
CREATE TABLE timings (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    stage TEXT NOT NULL,
    seconds REAL NOT NULL,
    PRIMARY KEY (run, stage)
);
CREATE TABLE recordings (  -- The calls of one test suite, as one run used them.
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    suite TEXT NOT NULL,
    reused INTEGER NOT NULL,  -- 1 where the tests did not have to run
    calls TEXT NOT NULL,      -- in contents: two lines of JSON to a call
    details TEXT NOT NULL,    -- in contents: the interpreter, and all else that it rests on
    PRIMARY KEY (run, suite)
);
CREATE INDEX recordings_by_suite ON recordings (suite, run);
CREATE TABLE functions (  -- What the latest run showed of each Python function.
    module TEXT NOT NULL,
    line INTEGER NOT NULL,
    name TEXT NOT NULL,   -- <module> for the code outside functions
    state TEXT NOT NULL,  -- same, differs, not-translated, never-exercised or unknown
    detail TEXT
);
CREATE VIEW timeline AS
SELECT id, at, coalesce(path, 'check') AS what, coalesce(verdict, author) AS how, passed, failed, model, note
FROM entries LEFT JOIN revisions USING (id) LEFT JOIN runs USING (id);
