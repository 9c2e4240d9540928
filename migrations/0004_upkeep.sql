CREATE TABLE termbase_data.run (
    run_id bigserial PRIMARY KEY,
    corpus_id bigint NOT NULL REFERENCES termbase_data.corpus,
    machine text NOT NULL,
    -- The server process that holds the refresh lock while the run lives.
    backend integer DEFAULT pg_backend_pid(),
    started_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    finished_at timestamptz,
    -- NULL until it ends, or until the next run finds that it never did.
    outcome text CHECK (outcome IN ('published', 'unchanged', 'busy', 'failed', 'interrupted')),
    version integer,
    files_read integer,
    documents_loaded integer,
    files_dropped integer,
    files_skipped integer,
    problem text
);
CREATE INDEX ON termbase_data.run (corpus_id, run_id);
COMMENT ON TABLE termbase_data.run IS 'An attempt to refresh a corpus. Reference table.';

CREATE TABLE termbase_data.removal (
    corpus_id bigint NOT NULL REFERENCES termbase_data.corpus,
    key text NOT NULL,
    wording_ids bigint[] NOT NULL,
    identifiers text[] NOT NULL,
    -- The files that were this one document and nothing else, so that editing them lets nothing in.
    file_names text[] NOT NULL,
    removed_at timestamptz NOT NULL DEFAULT now()
);
COMMENT ON TABLE termbase_data.removal IS
    'A document that was removed, so that no refresh loads it again. Reference table.';

-- Cutting the empty end off a table takes a lock that blocks its readers, and the next version
-- would only fill that space again.
DO $$
DECLARE
    relation regclass;
BEGIN
    FOR relation IN
        SELECT oid FROM pg_class WHERE relnamespace = 'termbase_data'::regnamespace AND relkind = 'r'
    LOOP
        EXECUTE format('ALTER TABLE %s SET (vacuum_truncate = false, toast.vacuum_truncate = false)', relation);
    END LOOP;
END
$$;

CREATE VIEW termbase.runs AS
SELECT c.name AS corpus, r.run_id AS run, r.started_at, r.finished_at,
    r.finished_at - r.started_at AS duration,
    CASE
        WHEN r.outcome IS NOT NULL THEN r.outcome
        -- The key of the refresh lock, as src/store/locks.rs makes it.
        WHEN EXISTS (
            -- This is pg_locks, which Citus would try to create on the workers.
            SELECT FROM pg_lock_status()
            WHERE locktype = 'advisory' AND granted AND pid = r.backend
                AND classid = x'74620100'::integer AND objid = r.corpus_id
        ) THEN 'running'
        ELSE 'interrupted'
    END AS outcome,
    r.version, v.documents, v.terms, r.files_read, r.documents_loaded, r.files_dropped,
    r.files_skipped, r.problem, r.machine
FROM termbase_data.run r
JOIN termbase_data.corpus c USING (corpus_id)
LEFT JOIN termbase_data.version v ON (v.corpus_id, v.number) = (r.corpus_id, r.version);
CALL termbase_data.describe('runs', 'Every attempt to refresh a corpus.',
    'run', 'A number that rises with each run.',
    'started_at', 'When it began.',
    'finished_at', 'When it ended; NULL while it runs, and if it was interrupted.',
    'duration', 'How long it took.',
    'outcome', 'published, unchanged, busy (another was running), failed, interrupted or running.',
    'version', 'The version that it published or found up to date.',
    'documents', 'The documents in that version.',
    'terms', 'The terms in that version.',
    'files_read', 'The new and changed files that it loaded.',
    'documents_loaded', 'The documents in those files.',
    'files_dropped', 'The vanished files that it pruned.',
    'files_skipped', 'The files and folders that it newly found unreadable.',
    'problem', 'Why it failed, or which sources it could not read though it published.',
    'machine', 'The machine that it ran on.');

CREATE VIEW termbase.removed_documents AS
SELECT c.name AS corpus, r.key AS document, r.removed_at
FROM termbase_data.removal r
JOIN termbase_data.corpus c USING (corpus_id);
CALL termbase_data.describe('removed_documents', 'Documents that were removed, and that no refresh loads again.',
    'document', 'The key that it had.',
    'removed_at', 'When it was removed.');
