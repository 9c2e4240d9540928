-- Entries: what is known about the accepted terms.

ALTER TABLE termbase_data.corpus
    -- The language of its entries, and what their URIs start with. NULL is the default.
    ADD language text,
    ADD skos_base text;

-- Rows are only ever added. Like a verdict, an edit attaches to a string and to no version.
CREATE TABLE termbase_data.entry_edit (
    corpus_id bigint NOT NULL REFERENCES termbase_data.corpus,
    term_id bigint NOT NULL,
    -- The edits of one command share it, be they of one entry or of a whole import.
    change_id bigserial,
    -- The change whose edit of this string it takes back.
    undoes bigint,
    changed_at timestamptz NOT NULL,
    -- Whether it came with a verdict that accepts the string, which then has the same time.
    accepts boolean NOT NULL,
    imported boolean NOT NULL,
    term text NOT NULL,
    author text NOT NULL CHECK (author <> ''),
    -- The file that it was read from.
    file text,
    -- The new values, as src/exchange/entry.rs names and shapes them. A list is given whole.
    fields jsonb NOT NULL,
    PRIMARY KEY (corpus_id, term_id, change_id)
) WITH (vacuum_truncate = false, toast.vacuum_truncate = false);
CREATE INDEX ON termbase_data.entry_edit (corpus_id, change_id);
CREATE INDEX ON termbase_data.entry_edit (corpus_id, term_id, undoes) WHERE undoes IS NOT NULL;
COMMENT ON TABLE termbase_data.entry_edit IS
    'Every change ever made to an entry. Reference table.';

-- row_id is the term that the string is a variant of in the latest version, or else the string.
CREATE VIEW termbase_data.placed_edit AS
SELECT e.*, coalesce(a.term_id, e.term_id) AS row_id, u.change_id AS undone_by
FROM termbase_data.entry_edit e
JOIN termbase_data.corpus c USING (corpus_id)
LEFT JOIN termbase_data.alias a ON (a.version_id, a.variant_id) = (c.latest_version_id, e.term_id)
LEFT JOIN termbase_data.entry_edit u
    ON (u.corpus_id, u.term_id, u.undoes) = (e.corpus_id, e.term_id, e.change_id);

-- Each string has its latest value of a field. Where strings share a row, their lists are joined,
-- and of their other values a person's goes before an imported one, one of a term that is in use
-- before one of a retired term, and a later before an earlier. The arrays are parallel.
CREATE FUNCTION termbase_data.combine_edits(edits jsonb[], strings bigint[], changes bigint[], imports boolean[])
RETURNS jsonb
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN (
    SELECT coalesce(jsonb_object_agg(field, CASE
        WHEN jsonb_typeof(found -> 0) = 'array' THEN jsonb_path_query_array(found, '$[*][*]')
        ELSE found -> 0
    END), '{}')
    FROM (
        SELECT field, jsonb_agg(value ORDER BY imported, retired, change_id DESC, term_id) AS found
        FROM (
            SELECT DISTINCT ON (field, term_id)
                key COLLATE "C" AS field, term_id, value, imported, change_id,
                imported AND coalesce(fields ->> 'status' IN ('deprecated', 'superseded'), false) AS retired
            FROM unnest(edits, strings, changes, imports) AS e (fields, term_id, change_id, imported),
                jsonb_each(fields)
            ORDER BY field, term_id, change_id DESC
        ) latest
        GROUP BY field
    ) combined
);

CREATE VIEW termbase_data.entry_fields AS
SELECT corpus_id, row_id AS term_id, min(term_id) <> max(term_id) AS is_merged,
    -- Most entries have one edit, and taking it apart would cost ten times as much.
    CASE count(*) WHEN 1 THEN (array_agg(fields))[1] ELSE termbase_data.combine_edits(
        array_agg(fields), array_agg(term_id), array_agg(change_id), array_agg(imported))
    END AS fields
FROM termbase_data.placed_edit
WHERE undoes IS NULL AND undone_by IS NULL
GROUP BY corpus_id, row_id;

-- An entry is named after the first of its strings to be accepted. The label can change with any
-- refresh, and would take the entry's URI with it.
CREATE VIEW termbase_data.accepted_term AS
SELECT v.corpus_id, v.term_id,
    CASE
        WHEN EXISTS (
            SELECT FROM termbase_data.alias a
            WHERE (a.version_id, a.term_id) = (c.latest_version_id, v.term_id))
        THEN (
            SELECT w.written FROM termbase_data.string_verdict w
            WHERE (w.corpus_id, w.term_id, w.verdict) = (v.corpus_id, v.term_id, 'accepted')
            ORDER BY w.verdict_id LIMIT 1)
        ELSE v.written
    END AS term,
    s.term_id IS NOT NULL AS in_corpus, s.score, s.rank
FROM termbase_data.combined_verdict v
JOIN termbase_data.corpus c USING (corpus_id)
-- Citus copies this side to the coordinator, so it must not be the scores of all versions.
LEFT JOIN (
    SELECT corpus_id, term_id, score, rank
    FROM termbase_data.corpus JOIN termbase_data.score ON version_id = latest_version_id
) s USING (corpus_id, term_id)
WHERE v.verdict = 'accepted';

-- A list of an entry as people read it.
CREATE FUNCTION termbase_data.listed(items jsonb) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    spelled text[] := '{}';
    item text;
BEGIN
    FOR i IN 0 .. jsonb_array_length(items) - 1 LOOP
        item := concat(items -> i ->> 'language' || ': ', coalesce(items -> i ->> 'term', items ->> i),
            ' (' || (items -> i ->> 'status') || ')');
        IF item <> ALL(spelled) THEN
            spelled := spelled || item;
        END IF;
    END LOOP;
    RETURN nullif(array_to_string(spelled, '; '), '');
END
$$;

CREATE VIEW termbase.entries AS
SELECT corpus, coalesce(fields ->> 'term', term) AS term, term_id, fields ->> 'status' AS status,
    fields ->> 'definition' AS definition, in_corpus, score,
    fields ->> 'superseded_by' AS superseded_by, fields ->> 'definition_source' AS definition_source,
    fields ->> 'note' AS note, fields ->> 'subject' AS subject,
    termbase_data.listed(fields -> 'synonyms') AS synonyms,
    termbase_data.listed(fields -> 'equivalents') AS equivalents,
    termbase_data.listed(fields -> 'broader') AS broader,
    termbase_data.listed(fields -> 'related') AS related
FROM (
    -- Not a join: the planner takes both sides for a few rows, and would compare every pair.
    SELECT corpus, term_id, min(term) AS term, bool_or(in_corpus) AS in_corpus, min(score) AS score,
        (array_agg(fields) FILTER (WHERE fields IS NOT NULL))[1] AS fields
    FROM (
        SELECT name AS corpus, term_id, term, in_corpus, score, NULL AS fields
        FROM termbase_data.accepted_term JOIN termbase_data.corpus USING (corpus_id)
        UNION ALL
        SELECT name, term_id, NULL, NULL, NULL, fields
        FROM termbase_data.entry_fields JOIN termbase_data.corpus USING (corpus_id)
    ) halves
    GROUP BY corpus, term_id
) entry
WHERE in_corpus IS NOT NULL;
CALL termbase_data.describe('entries', 'The curated terminology: every accepted term, in the corpus or not.',
    'term', 'The term, as it was added, imported or first accepted.',
    'status', 'Whether to use it: preferred, admitted, deprecated, superseded or NULL.',
    'definition', 'What it means.',
    'in_corpus', 'Whether it is a term of the latest version.',
    'score', 'Its score there, if it is.',
    'superseded_by', 'The term to use in its place.',
    'definition_source', 'Where the definition comes from.',
    'note', 'Anything else worth keeping.',
    'subject', 'Its subject field.',
    'synonyms', 'Its synonyms, parted by semicolons, each with its own status in brackets if it has one.',
    'equivalents', 'The term in other languages, as in "fr: courriel; de: E-Mail".',
    'broader', 'Its broader terms, parted by semicolons.',
    'related', 'Its related terms, parted by semicolons.');

CREATE VIEW termbase.entry_history AS
SELECT c.name AS corpus, e.term, e.row_id AS term_id, e.change_id AS change,
    CASE
        WHEN e.undoes IS NOT NULL THEN 'undo'
        WHEN e.file IS NOT NULL THEN 'import'
        WHEN e.accepts THEN 'add'
        ELSE 'set'
    END AS action,
    e.fields, e.author, e.changed_at, e.file, e.undoes, e.undone_by
FROM termbase_data.placed_edit e
JOIN termbase_data.corpus c USING (corpus_id);
CALL termbase_data.describe('entry_history', 'Every change ever made to an entry.',
    'term', 'The string that the change attaches to, in lower case.',
    'term_id', 'The id of the entry that this string belongs to now.',
    'change', 'A number that rises with each change. All the rows of an import share one.',
    'action', 'add, set, import or undo.',
    'fields', 'The fields that it changed, with their new values.',
    'author', 'Who made it.',
    'changed_at', 'When.',
    'file', 'The file that was imported.',
    'undoes', 'For an undo, the change that it took back.',
    'undone_by', 'The change that took this one back, if any.');
