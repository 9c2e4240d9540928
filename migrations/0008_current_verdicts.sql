-- Stores what the verdict history comes to, so that the views read indexed tables.
--
-- A view that works this out anew has no statistics and no index. The planner takes it for a few
-- rows, and a join on it compares every pair.
--
-- The planner orders at most eight tables at once (join_collapse_limit), and only within such a group
-- can it look rows up by index. So each view here joins as few tables as it can, and leaves room for
-- the views that a librarian joins it to.

-- Normalising ---------------------------------------------------------------------------------------

-- normalise_word() in the crate termbase-text. ICU's root locale lower-cases as Rust does, whatever
-- the database's locale is. A server that was built without ICU has only the database's.
-- It is not plain SQL, since Citus loses the collations of such a function on the way to a worker.
DO $$
BEGIN
    EXECUTE format(
        'CREATE FUNCTION termbase_data.lower_case(text) RETURNS text
         LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS %L',
        format(
            'BEGIN
                 IF octet_length($1) = length($1) THEN
                     RETURN lower($1 COLLATE "C");
                 END IF;
                 RETURN translate(normalize(lower($1 COLLATE %I), NFC), %L, %L);
             END',
            coalesce((SELECT min(collname) FROM pg_collation WHERE collname = 'und-x-icu'), 'default'), '’', ''''));
END
$$;

-- normalise_term() in the same file. The class is Unicode's White_Space.
CREATE OR REPLACE FUNCTION termbase_data.normalise(typed text) RETURNS text
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN termbase_data.lower_case(btrim(regexp_replace(
    typed, '[\t-\r \u0085\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+', ' ', 'g')));

-- plain() in the same file, which also puts spaces for hyphens.
CREATE OR REPLACE FUNCTION termbase_data.plain(text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN octet_length($1) = length($1) THEN termbase_data.lower_case($1)
    ELSE replace(replace(replace(
        translate(termbase_data.lower_case(regexp_replace(
            normalize(termbase_data.lower_case($1), NFKD), '[\u0300-\u036f]', '', 'g')), 'øłđı', 'oldi'),
        'ß', 'ss'), 'æ', 'ae'), 'œ', 'oe')
END;

-- Spellings that came after the version ---------------------------------------------------------------

-- An entry can bring a new spelling to a term of a published version. Undoing the entry takes it away
-- again, so it must be told from the rows that the version's own refresh wrote.
ALTER TABLE termbase_data.variant ADD is_added boolean NOT NULL DEFAULT false;

-- A refresh also writes a spelling that the text lacks, but only one that had been judged before.
UPDATE termbase_data.variant SET is_added = true
WHERE (version_id, variant_id, term_id) IN (
    SELECT a.version_id, a.variant_id, a.term_id
    FROM termbase_data.variant a
    JOIN termbase_data.version v USING (version_id)
    JOIN termbase_data.entry_edit e ON (e.corpus_id, e.term_id) = (v.corpus_id, a.variant_id)
    WHERE a.merged AND a.frequency = 0 AND a.kind <> 'label' AND a.variant_id <> a.term_id AND e.accepts
    GROUP BY a.version_id, a.variant_id, a.term_id, v.created_at
    HAVING min(e.changed_at) > v.created_at
);

CREATE VIEW termbase_data.spelling AS
SELECT version_id, variant_id, term_id, frequency, merged, kind, variant FROM termbase_data.variant;

CREATE OR REPLACE VIEW termbase_data.alias AS
SELECT version_id, variant_id, term_id FROM termbase_data.spelling
WHERE merged AND variant_id <> term_id;

-- New tables ----------------------------------------------------------------------------------------

-- On Citus, a table must be laid out before a statement can use it together with the older ones.
CREATE PROCEDURE termbase_data.copy_to_workers(VARIADIC tables regclass[])
LANGUAGE plpgsql AS $$
BEGIN
    IF termbase_data.is_distributed() THEN
        PERFORM create_reference_table(new) FROM unnest(tables) AS new;
    END IF;
END
$$;

-- Statistics ----------------------------------------------------------------------------------------

DO $$
DECLARE
    propagation text := current_setting('citus.enable_ddl_propagation', true);
BEGIN
    -- Citus refuses to pass these settings on to its shards.
    SET LOCAL citus.enable_ddl_propagation = off;

    -- Otherwise one term with thousands of spellings makes the planner expect as many of every term, and
    -- read the whole table for each.
    ALTER TABLE termbase_data.variant ALTER term_id SET (n_distinct = -0.5), ALTER variant_id SET (n_distinct = -0.5);

    -- Each load analyses these columns, for which a small sample is enough.
    ALTER TABLE termbase_data.file ALTER corpus_id SET STATISTICS 10, ALTER file_id SET STATISTICS 10;
    ALTER TABLE termbase_data.record ALTER corpus_id SET STATISTICS 10, ALTER file_id SET STATISTICS 10;
    ALTER TABLE termbase_data.document ALTER corpus_id SET STATISTICS 10, ALTER document_id SET STATISTICS 10;

    PERFORM set_config('citus.enable_ddl_propagation', propagation, true);
END
$$;

-- Current verdicts ----------------------------------------------------------------------------------

ALTER TABLE termbase_data.verdict
    -- Where a verdict was given again and stayed final, the verdict that made it so. A new note must
    -- not put it ahead of a colleague's later final verdict.
    ADD final_since bigint;

-- This table and the next follow from the table verdict and the latest version. Only
-- combine_verdicts() writes them. Their keys begin with term_id, so that no estimate of a corpus's
-- size can talk the planner out of looking a term up.
CREATE TABLE termbase_data.current_verdict (
    -- The term that the latest version has the string under, or else the string.
    term_id bigint NOT NULL,
    corpus_id bigint NOT NULL,
    verdict_id bigint NOT NULL,
    decided_at timestamptz NOT NULL,
    -- NULL unless it is final. Of a term's final verdicts, that with the greatest decides.
    final_since bigint,
    final boolean NOT NULL,
    imported boolean NOT NULL,
    -- False if the reviewer has since judged another spelling of the term.
    stands boolean NOT NULL,
    term text NOT NULL,
    written text NOT NULL,
    verdict text NOT NULL,
    reviewer text NOT NULL,
    note text,
    PRIMARY KEY (term_id, corpus_id, verdict_id)
) WITH (vacuum_truncate = false, toast.vacuum_truncate = false);
COMMENT ON TABLE termbase_data.current_verdict IS
    'Each reviewer''s latest verdict on each string, unless it was withdrawn. Reference table.';

CREATE TABLE termbase_data.judged_term (
    term_id bigint NOT NULL,
    corpus_id bigint NOT NULL,
    decided_at timestamptz,
    disputed boolean,
    imported boolean,
    verdict text,
    -- The first of its spellings to be judged, and the first to be accepted, which names a new concept.
    written text,
    accepted_as text,
    PRIMARY KEY (term_id, corpus_id)
) WITH (vacuum_truncate = false, toast.vacuum_truncate = false);
COMMENT ON TABLE termbase_data.judged_term IS 'What the verdicts on a term come to. Reference table.';

CREATE TABLE termbase_data.empty_submission (
    corpus_id bigint NOT NULL,
    submission text NOT NULL,
    reviewer text NOT NULL,
    PRIMARY KEY (corpus_id, submission, reviewer)
) WITH (vacuum_truncate = false, toast.vacuum_truncate = false);
COMMENT ON TABLE termbase_data.empty_submission IS
    'A withdrawal that found no verdict, kept so that sending it again withdraws no later one. Reference table.';

CALL termbase_data.copy_to_workers(
    'termbase_data.current_verdict', 'termbase_data.judged_term', 'termbase_data.empty_submission');

CREATE OR REPLACE VIEW termbase_data.string_verdict AS
SELECT corpus_id, term_id, verdict_id, term, written, verdict, final, imported, reviewer, note, decided_at
FROM termbase_data.current_verdict;

CREATE OR REPLACE VIEW termbase_data.standing_verdict AS
SELECT corpus_id, term_id, verdict_id, term, written, verdict, final, imported, reviewer, note, decided_at
FROM termbase_data.current_verdict
WHERE stands;

CREATE OR REPLACE VIEW termbase_data.combined_verdict AS
SELECT corpus_id, term_id, written, verdict, disputed, imported, decided_at
FROM termbase_data.judged_term;

-- Keeps a refresh from publishing until the commit, and returns the latest version's id. Whoever
-- writes a verdict calls it first. The key is that of Lock::Verdicts in src/db/locks.rs.
CREATE FUNCTION termbase_data.hold_latest_version(corpus_id bigint) RETURNS bigint
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(x'7462060000000000'::bigint | $1);
    RETURN (SELECT c.latest_version_id FROM termbase_data.corpus c WHERE c.corpus_id = $1);
END
$$;

-- Brings both tables up to date for some strings or terms. It must follow every insert into the table
-- verdict, in the same transaction. combine_verdicts() in termbase-extract applies the same rule to a
-- version that is not written yet.
--
-- The settings keep every step an index look-up, even if the plans were made while the tables were
-- nearly empty.
CREATE FUNCTION termbase_data.combine_verdicts(corpus_id bigint, ids bigint[]) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
#variable_conflict use_column
DECLARE
    latest bigint := termbase_data.hold_latest_version($1);
    terms bigint[] := ARRAY(
        SELECT unnest($2)
        UNION
        SELECT a.term_id FROM termbase_data.alias a WHERE a.version_id = latest AND a.variant_id = ANY($2)
        ORDER BY 1);
BEGIN
    -- On Citus, two transactions that had both inserted would deadlock on their way to the DELETE.
    IF termbase_data.is_distributed() THEN
        DELETE FROM termbase_data.judged_term WHERE corpus_id = 0;
    END IF;
    -- This locks each term, so the statements below see the verdicts of whoever had it before.
    INSERT INTO termbase_data.judged_term (term_id, corpus_id) SELECT unnest(terms), $1
    ON CONFLICT (term_id, corpus_id) DO UPDATE SET verdict = NULL;
    DELETE FROM termbase_data.judged_term WHERE corpus_id = $1 AND term_id = ANY(terms);
    DELETE FROM termbase_data.current_verdict WHERE corpus_id = $1 AND term_id = ANY(terms);

    -- Citus cannot plan such a query as a part of an INSERT.
    WITH latest_verdicts AS MATERIALIZED (
        SELECT t.id, $1, verdict_id, decided_at, CASE WHEN final THEN coalesce(final_since, verdict_id) END, final,
            imported, verdict_id = max(verdict_id) OVER (PARTITION BY t.id, imported, reviewer),
            term, written, verdict, reviewer, note
        FROM unnest(terms) AS t (id)
        CROSS JOIN LATERAL (
            SELECT t.id WHERE NOT EXISTS (
                SELECT FROM termbase_data.alias a WHERE (a.version_id, a.variant_id) = (latest, t.id))
            UNION ALL
            SELECT a.variant_id FROM termbase_data.alias a WHERE (a.version_id, a.term_id) = (latest, t.id)
        ) string (id)
        CROSS JOIN LATERAL (
            SELECT DISTINCT ON (imported, reviewer) * FROM termbase_data.verdict v
            WHERE (v.corpus_id, v.term_id) = ($1, string.id)
            ORDER BY imported, reviewer, verdict_id DESC
        ) v
        WHERE verdict IS NOT NULL
    )
    INSERT INTO termbase_data.current_verdict (term_id, corpus_id, verdict_id, decided_at, final_since, final,
        imported, stands, term, written, verdict, reviewer, note)
    SELECT * FROM latest_verdicts;

    INSERT INTO termbase_data.judged_term
        (term_id, corpus_id, decided_at, disputed, imported, verdict, written, accepted_as)
    SELECT term_id, $1, decided_at, accepted AND rejected AND final IS NULL, imported,
        CASE
            WHEN final IS NOT NULL THEN final
            WHEN imported OR accepted AND NOT rejected THEN 'accepted'
            WHEN rejected AND NOT accepted THEN 'rejected'
            ELSE 'unsure'
        END,
        written, accepted_as
    FROM (
        SELECT term_id, max(decided_at) FILTER (WHERE stands) AS decided_at, bool_and(imported) AS imported,
            bool_or(stands AND verdict = 'accepted' AND NOT imported) AS accepted,
            bool_or(stands AND verdict = 'rejected') AS rejected,
            (array_agg(verdict ORDER BY final_since DESC) FILTER (WHERE stands AND final))[1] AS final,
            (array_agg(written ORDER BY verdict_id) FILTER (WHERE stands))[1] AS written,
            (array_agg(written ORDER BY verdict_id) FILTER (WHERE verdict = 'accepted'))[1] AS accepted_as
        FROM termbase_data.current_verdict
        WHERE corpus_id = $1 AND term_id = ANY(terms)
        GROUP BY term_id
    ) tally;
END
$$;

-- The terms for which both tables are not what the history and the latest version give. After a
-- refresh, those are the judged terms that it has merged or split.
CREATE FUNCTION termbase_data.outdated_terms(corpus_id bigint) RETURNS bigint[]
LANGUAGE plpgsql SET enable_nestloop = off SET jit = off AS $$
#variable_conflict use_column
DECLARE
    latest bigint := (SELECT c.latest_version_id FROM termbase_data.corpus c WHERE c.corpus_id = $1);
BEGIN
    RETURN ARRAY(
        SELECT DISTINCT term_id
        FROM (
            SELECT coalesce(a.term_id, v.term_id) AS term_id, verdict_id
            FROM (
                SELECT DISTINCT ON (term_id, imported, reviewer) term_id, verdict_id, verdict
                FROM termbase_data.verdict WHERE corpus_id = $1
                ORDER BY term_id, imported, reviewer, verdict_id DESC
            ) v
            LEFT JOIN termbase_data.alias a ON (a.version_id, a.variant_id) = (latest, v.term_id)
            WHERE verdict IS NOT NULL
            UNION ALL
            SELECT term_id, verdict_id FROM termbase_data.current_verdict WHERE corpus_id = $1
        ) both_sides
        GROUP BY term_id, verdict_id
        HAVING count(*) = 1);
END
$$;

DO $$
DECLARE
    id bigint;
BEGIN
    FOREACH id IN ARRAY ARRAY(SELECT corpus_id FROM termbase_data.corpus) LOOP
        PERFORM termbase_data.combine_verdicts(id, termbase_data.outdated_terms(id));
    END LOOP;
END
$$;

-- Records people's verdicts, for the commands, the pages and set_verdict() alike. The arrays are
-- parallel, and `strings` are normalised.
--
-- A NULL verdict withdraws the reviewer's own under every spelling. One that repeats their standing
-- verdict keeps its note and stays final, unless `notes` or `finals` says otherwise. A submission
-- that the reviewer has made before is not recorded again.
CREATE FUNCTION termbase_data.add_verdicts(
    corpus_id bigint, strings text[], spellings text[], verdicts text[], reviewers text[], notes text[],
    finals boolean[] DEFAULT NULL, times timestamptz[] DEFAULT NULL, sheet_times timestamptz[] DEFAULT NULL,
    submission text DEFAULT NULL
) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
#variable_conflict use_column
DECLARE
    latest bigint := termbase_data.hold_latest_version($1);
    ids bigint[] := ARRAY(SELECT termbase.term_id(string) FROM unnest(strings) AS string);
BEGIN
    IF $10 IS NOT NULL THEN
        PERFORM FROM termbase_data.verdict v
        WHERE (v.corpus_id, v.submission) = ($1, $10) AND v.reviewer = ANY(reviewers)
        UNION ALL
        SELECT FROM termbase_data.empty_submission e
        WHERE (e.corpus_id, e.submission) = ($1, $10) AND e.reviewer = ANY(reviewers);
        IF FOUND THEN
            RETURN;
        END IF;
    END IF;
    WITH given AS MATERIALIZED (
        SELECT $1, termbase.term_id(judged.term), judged.term, judged.written, g.verdict, g.reviewer,
            nullif(coalesce(g.note, repeated.note), ''), coalesce(g.final, repeated.final, false),
            CASE WHEN g.final IS NULL THEN repeated.final_since END,
            coalesce(g.decided_at, clock_timestamp()), g.sheet_made_at, $10
        FROM unnest(ids, strings, spellings, verdicts, reviewers, notes, finals, times, sheet_times) WITH ORDINALITY
            AS g (id, term, written, verdict, reviewer, note, final, decided_at, sheet_made_at, position)
        CROSS JOIN LATERAL (
            SELECT coalesce(min(a.term_id), g.id) FROM termbase_data.alias a
            WHERE (a.version_id, a.variant_id) = (latest, g.id)
        ) placed (term_id)
        LEFT JOIN LATERAL (
            SELECT note, final, final_since FROM termbase_data.current_verdict v
            WHERE (v.term_id, v.corpus_id, v.reviewer, v.verdict) = (placed.term_id, $1, g.reviewer, g.verdict)
                AND stands AND NOT imported
            LIMIT 1
        ) repeated ON true
        CROSS JOIN LATERAL (
            SELECT g.term, g.written WHERE g.verdict IS NOT NULL
            UNION ALL
            SELECT v.term, v.written FROM termbase_data.current_verdict v
            WHERE g.verdict IS NULL AND (v.term_id, v.corpus_id, v.reviewer) = (placed.term_id, $1, g.reviewer)
                AND NOT imported
        ) judged
        ORDER BY position
    )
    INSERT INTO termbase_data.verdict (corpus_id, term_id, term, written, verdict, reviewer, note, final,
        final_since, decided_at, sheet_made_at, submission)
    SELECT * FROM given
    -- The same submission may be on its way in on another connection.
    ON CONFLICT DO NOTHING;
    IF NOT FOUND AND $10 IS NOT NULL THEN
        INSERT INTO termbase_data.empty_submission VALUES ($1, $10, reviewers[1]) ON CONFLICT DO NOTHING;
    END IF;
    PERFORM termbase_data.combine_verdicts($1, ids);
    PERFORM termbase_data.follow_verdicts($1, ids);
END
$$;

-- The views -----------------------------------------------------------------------------------------

-- On Citus, an outer join copies its sharded side to the coordinator, so that side must not be the
-- rows of all versions.
CREATE VIEW termbase_data.latest_candidate AS
SELECT version_id, term_id, term FROM termbase_data.candidate
WHERE version_id = ANY(ARRAY(SELECT latest_version_id FROM termbase_data.corpus));

CREATE VIEW termbase_data.latest_score AS
SELECT version_id, term_id, score, rank FROM termbase_data.score
WHERE version_id = ANY(ARRAY(SELECT latest_version_id FROM termbase_data.corpus));

CREATE OR REPLACE VIEW termbase.verdicts AS
SELECT c.name AS corpus, coalesce(a.term, v.written) AS term, v.term_id, v.verdict, v.disputed,
    v.decided_at, v.imported
FROM termbase_data.judged_term v
JOIN termbase_data.corpus c USING (corpus_id)
LEFT JOIN termbase_data.latest_candidate a ON (a.version_id, a.term_id) = (c.latest_version_id, v.term_id);

CREATE OR REPLACE VIEW termbase.reviewer_verdicts AS
SELECT c.name AS corpus, coalesce(a.term, v.written) AS term, v.term_id, v.verdict, v.reviewer, v.note,
    v.final, v.decided_at, v.imported
FROM termbase_data.standing_verdict v
JOIN termbase_data.corpus c USING (corpus_id)
LEFT JOIN termbase_data.latest_candidate a ON (a.version_id, a.term_id) = (c.latest_version_id, v.term_id);

CREATE OR REPLACE VIEW termbase.terms AS
SELECT p.corpus, p.version, s.term, s.term_id, s.words, s.frequency, s.document_frequency,
    s.nested_frequency, s.containers, s.c_value, s.nc_value, s.snc_value, s.score, s.rank,
    j.verdict, first.created_at AS first_seen_at,
    s.context_factor, s.syntactic, s.terminological, s.semantic,
    s.frequency_rank, s.c_rank, s.nc_rank, s.snc_rank, s.in_thesaurus
FROM termbase_data.latest p
-- The second condition only lowers the planner's estimate, so that it does not read the other versions' rows too.
JOIN termbase_data.score s ON s.version_id = p.version_id AND s.version_id >= p.version_id
LEFT JOIN termbase_data.version first ON first.version_id = s.first_version_id
LEFT JOIN termbase_data.judged_term j ON (j.corpus_id, j.term_id) = (p.corpus_id, s.term_id);

CREATE OR REPLACE VIEW termbase.term_history AS
SELECT p.corpus, p.version, s.term, s.term_id, s.words, s.frequency, s.document_frequency,
    s.nested_frequency, s.containers, s.c_value, s.nc_value, s.snc_value, s.score, s.rank,
    -- A term of an older version may have gone into another since.
    CASE WHEN j.verdict IS NOT NULL OR s.version_id = c.latest_version_id THEN j.verdict ELSE (
        SELECT m.verdict FROM termbase_data.alias a JOIN termbase_data.judged_term m USING (term_id)
        WHERE (a.version_id, a.variant_id, m.corpus_id) = (c.latest_version_id, s.term_id, c.corpus_id)
        LIMIT 1)
    END AS verdict,
    first.created_at AS first_seen_at,
    s.context_factor, s.syntactic, s.terminological, s.semantic,
    s.frequency_rank, s.c_rank, s.nc_rank, s.snc_rank, s.in_thesaurus
FROM termbase_data.published p
JOIN termbase_data.score s USING (version_id)
LEFT JOIN termbase_data.corpus c USING (corpus_id)
LEFT JOIN termbase_data.version first ON first.version_id = s.first_version_id
LEFT JOIN termbase_data.judged_term j ON (j.corpus_id, j.term_id) = (p.corpus_id, s.term_id);

CREATE OR REPLACE VIEW termbase.variants AS
SELECT p.corpus, a.term, a.term_id, v.variant, v.variant_id, v.kind, v.frequency, v.merged
FROM termbase_data.latest p
JOIN termbase_data.spelling v USING (version_id)
JOIN termbase_data.candidate a USING (version_id, term_id)
WHERE a.kept
UNION ALL
SELECT p.corpus, a.term, a.term_id, a.term, a.term_id, 'label', a.label_frequency, true
FROM termbase_data.latest p
JOIN termbase_data.candidate a USING (version_id)
WHERE a.kept AND a.label_frequency IS NOT NULL;

-- The functions -------------------------------------------------------------------------------------

CREATE OR REPLACE FUNCTION termbase_data.find(corpus_id bigint, version_id bigint, string_ids bigint[])
RETURNS TABLE (string_id bigint, term_id bigint, term text, written text, is_old boolean)
-- Citus cannot plan a function in plain SQL that has parameters.
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT DISTINCT ON (f.string_id)
        f.string_id, f.term_id, coalesce(f.label, f.written), coalesce(f.written, f.label), f.choice = 5
    FROM (
        SELECT v.variant_id, CASE WHEN v.merged THEN 1 ELSE 4 END, CASE WHEN v.merged THEN 0 ELSE a.frequency END,
            v.term_id, a.term, CASE WHEN v.merged THEN v.variant END
        FROM termbase_data.spelling v
        JOIN termbase_data.candidate a ON (a.version_id, a.term_id) = (v.version_id, v.term_id)
        WHERE v.version_id = $2 AND v.variant_id = ANY($3)
        UNION ALL
        -- A new spelling of an entry that the text lacks.
        SELECT v.variant_id, 1, 0, v.term_id, NULL, v.variant FROM termbase_data.spelling v
        WHERE v.version_id = $2 AND v.variant_id = ANY($3) AND v.merged
        UNION ALL
        SELECT a.term_id, 2, 0, a.term_id, a.term, a.term FROM termbase_data.candidate a
        WHERE a.version_id = $2 AND a.term_id = ANY($3)
        UNION ALL
        SELECT v.term_id, 3, 0, v.term_id, NULL, v.written FROM termbase_data.verdict v
        WHERE v.corpus_id = $1 AND v.term_id = ANY($3)
        UNION ALL
        SELECT t.term_id, 5, 0, t.term_id, NULL, CASE WHEN termbase_data.lower_case(t.label) = t.term THEN t.label ELSE t.term END
        FROM termbase_data.term t
        WHERE t.corpus_id = $1 AND t.term_id = ANY($3)
    ) f (string_id, choice, frequency, term_id, label, written)
    ORDER BY f.string_id, f.choice, f.frequency DESC, f.term_id, f.label NULLS LAST, f.written;
END
$$;

CREATE OR REPLACE FUNCTION termbase.search(corpus text, query text, max_rows integer DEFAULT 50)
RETURNS TABLE (
    term text, term_id bigint, similarity real, rank integer, score double precision, verdict text
)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    typed text := nullif(termbase_data.plain(termbase_data.normalise(left($2, 200))), '');
    wanted bigint := termbase_data.corpus_id($1);
    latest bigint := (SELECT c.latest_version_id FROM termbase_data.corpus c WHERE c.corpus_id = wanted);
    ids bigint[];
    -- The designations that are like it, and in parallel the terms that their concepts are.
    designations text[];
    entries bigint[];
    -- A typo leaves one end of a word alone.
    ends text := (
        SELECT string_agg(regexp_replace(piece, '\W', '\\\&', 'g'), '|')
        FROM string_to_table(typed, ' ') AS word, unnest(ARRAY[left(word, 3), right(word, 3)]) AS piece);
    judged bigint[] := ARRAY(
        SELECT DISTINCT v.term_id FROM termbase_data.current_verdict v
        WHERE v.corpus_id = wanted AND termbase_data.plain(v.term) ~ ends);
BEGIN
    IF typed IS NULL THEN
        RETURN;
    END IF;
    ids := termbase_data.shortlist(latest, typed, CASE WHEN $3 < 1e6 THEN 50 + 2 * $3 END);
    ids := ids || ARRAY(SELECT f.term_id FROM termbase_data.find_typed($1, left($2, 200)) f);
    -- On Citus, a statement that reads shards cannot call a function that does too.
    ids := ids || ARRAY(
        SELECT unnest(judged)
        EXCEPT SELECT s.term_id FROM termbase_data.score s WHERE s.version_id = latest AND s.term_id = ANY(judged));
    SELECT array_agg(d.term), array_agg(e.term_id) INTO designations, entries
    FROM termbase_data.near_designations(
        (SELECT c.terminology_id FROM termbase_data.corpus c WHERE c.corpus_id = wanted), typed, least($3, 1e6::integer) + 50) d
    JOIN termbase_data.entry e ON (e.concept_key, e.corpus_id) = (d.concept_key, wanted);
    ids := ids || entries;
    RETURN QUERY
    WITH ranked AS MATERIALIZED (
        SELECT s.term_id, s.term, s.rank, s.score FROM termbase_data.score s
        WHERE s.version_id = latest AND s.term_id = ANY(ids)
    ), verdicts AS MATERIALIZED (
        SELECT v.term_id, v.written, v.verdict FROM termbase_data.combined_verdict v
        WHERE v.corpus_id = wanted AND v.term_id = ANY(ids)
    ), variants AS MATERIALIZED (
        SELECT v.term_id, v.variant, v.merged FROM termbase_data.spelling v
        WHERE v.version_id = latest AND v.term_id = ANY(ids) AND v.kind NOT IN ('label', 'inversion')
    ), names AS (
        SELECT r.term_id AS id, r.term AS name, true AS own FROM ranked r
        UNION ALL
        SELECT * FROM variants
        UNION ALL
        SELECT v.term_id, v.written, true FROM verdicts v
        UNION ALL
        SELECT *, false FROM unnest(entries, designations)
    ), alike AS MATERIALIZED (
        SELECT n.id, n.own, strpos(termbase_data.plain(n.name), typed) > 0 AS holds,
            termbase_data.likeness(typed, termbase_data.plain(n.name)) AS likeness
        FROM names n
    ), found AS (
        SELECT a.id, bool_or(a.holds) AS holds, max(a.likeness) AS likeness,
            max(a.likeness) FILTER (WHERE a.own) AS own_likeness
        FROM alike a
        WHERE a.holds OR a.likeness >= 0.3
        GROUP BY a.id
    )
    SELECT coalesce(r.term, j.written), f.id, f.likeness, r.rank, r.score, j.verdict
    FROM found f
    LEFT JOIN ranked r ON r.term_id = f.id
    LEFT JOIN verdicts j ON j.term_id = f.id
    WHERE r.rank IS NOT NULL OR j.verdict IS NOT NULL
    ORDER BY f.holds DESC, f.likeness DESC, f.own_likeness DESC NULLS LAST, r.rank, f.id
    LIMIT $3;
END
$$;

CREATE OR REPLACE FUNCTION termbase.set_verdict(corpus text, term text, verdict text, note text DEFAULT NULL)
RETURNS text
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    wanted bigint := termbase_data.corpus_id($1);
    word text := termbase_data.normalise($3);
    given text := CASE
        WHEN word IN ('accept', 'accepted') THEN 'accepted'
        WHEN word IN ('reject', 'rejected') THEN 'rejected'
        WHEN word = 'unsure' THEN 'unsure'
    END;
    known record;
    -- Unlike current_user, session_user is the login: no SET ROLE changes it.
    login text := session_user;
BEGIN
    -- NULL is refused, so that an empty cell of a spreadsheet withdraws nothing.
    IF given IS NULL AND word IS DISTINCT FROM 'clear' THEN
        RAISE invalid_parameter_value
            USING MESSAGE = format('the verdict is %L; give accepted, rejected, unsure or clear', $3);
    END IF;
    IF length($4) > 10000 THEN
        RAISE string_data_right_truncation USING MESSAGE = 'a note has at most 10,000 characters';
    END IF;
    SELECT * INTO known FROM termbase_data.find_typed($1, $2);
    IF NOT FOUND THEN
        RAISE no_data_found USING MESSAGE = format('"%s" has no term "%s"', $1, $2) || coalesce(
            (SELECT format('; did you mean "%s"?', s.term) FROM termbase.search($1, $2, 1) s), '');
    END IF;
    PERFORM termbase_data.add_verdicts(
        wanted, ARRAY[known.string], ARRAY[known.written], ARRAY[given], ARRAY[login], ARRAY[$4]);
    RETURN (
        SELECT v.verdict FROM termbase_data.combined_verdict v
        WHERE v.corpus_id = wanted AND v.term_id = known.term_id);
END
$$;
