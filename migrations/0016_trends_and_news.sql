-- Terms over the years of publication, and the digest of what has happened lately.

-- The documents that it ranked. NULL once its detail has expired.
ALTER TABLE termbase_data.version ADD document_ids bigint[];
DO $$
DECLARE
    latest record;
    ids bigint[];
BEGIN
    FOR latest IN
        SELECT corpus_id, version_id, v.created_at
        FROM termbase_data.version v JOIN termbase_data.corpus c USING (corpus_id)
        WHERE version_id = latest_version_id
    LOOP
        SELECT array_agg(document_id ORDER BY document_id) INTO ids FROM termbase_data.document
        WHERE corpus_id = latest.corpus_id AND counted AND ingested_at <= latest.created_at;
        UPDATE termbase_data.version SET document_ids = coalesce(ids, '{}') WHERE version_id = latest.version_id;
    END LOOP;
END
$$;

-- The documents of each corpus's latest version, which may be behind those that count now.
CREATE VIEW termbase_data.ranked_document AS
WITH ranked AS MATERIALIZED (
    SELECT c.corpus_id, unnest(v.document_ids) AS document_id
    FROM termbase_data.corpus c JOIN termbase_data.version v ON v.version_id = c.latest_version_id
)
SELECT corpus_id, document_id, d.ingested_at, extract(year FROM d.published)::integer AS year
FROM ranked JOIN termbase_data.document d USING (corpus_id, document_id);

CREATE VIEW termbase.document_years AS
SELECT c.name AS corpus, d.year, count(*) AS documents
FROM termbase_data.ranked_document d
JOIN termbase_data.corpus c USING (corpus_id)
WHERE d.year IS NOT NULL
GROUP BY c.name, d.year;
CALL termbase_data.describe('document_years', 'How many documents of the latest version were published in each year.',
    'year', 'The year of publication. Documents without a date have no row.',
    'documents', 'The number of documents.');

CREATE VIEW termbase.term_years AS
SELECT p.corpus, a.term, a.term_id, d.year, count(*) AS documents,
    count(*)::double precision / d.year_documents AS share, d.year_documents
FROM termbase_data.latest p
JOIN termbase_data.candidate a USING (version_id)
CROSS JOIN unnest(a.document_ids) AS o (document_id)
JOIN (
    SELECT corpus_id, document_id, year, count(*) OVER (PARTITION BY corpus_id, year) AS year_documents
    FROM termbase_data.ranked_document WHERE year IS NOT NULL
) d ON (d.corpus_id, d.document_id) = (p.corpus_id, o.document_id)
WHERE a.kept
GROUP BY p.corpus, a.term, a.term_id, d.year, d.year_documents;
CALL termbase_data.describe('term_years', 'The years in which documents use each term of the latest version.',
    'year', 'The year of publication. A year in which no document uses the term has no row; see document_years.',
    'documents', 'The documents of that year that use the term.',
    'share', 'Their share of that year''s documents, from 0 to 1.',
    'year_documents', 'All the documents of that year.');

-- How unlikely it is that a term has gained so many documents by chance: the log-likelihood ratio G²
-- of its use in the added documents against its use in the others. 0 unless its share has grown.
CREATE FUNCTION termbase_data.gain_evidence(gained float8, added float8, had float8, others float8)
RETURNS float8 LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    share float8 := (gained + had) / nullif(added + others, 0);
BEGIN
    IF gained * others <= had * added THEN
        RETURN 0;
    END IF;
    RETURN (
        SELECT 2 * sum(observed * ln(observed / expected))
        FROM unnest(
            ARRAY[gained, added - gained, had, others - had],
            ARRAY[added * share, added * (1 - share), others * share, others * (1 - share)]
        ) AS cell (observed, expected)
        WHERE observed > 0 AND expected > 0);
END
$$;

CREATE FUNCTION termbase_data.with_commas(number bigint) RETURNS text
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN to_char(number, 'FM999,999,999,999');

-- A row of the news, without its kind. Each function below gives at most max_rows of them.
CREATE TYPE termbase_data.news_item AS (
    item text, detail text, happened_at timestamptz, term_id bigint, document text, concept text, total bigint
);

CREATE FUNCTION termbase_data.added_documents(corpus_id bigint, since timestamptz, until timestamptz, max_rows bigint)
RETURNS SETOF termbase_data.news_item LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT coalesce(d.title, d.key), extract(year FROM d.published)::text, d.ingested_at, NULL::bigint, d.key,
        NULL::text, count(*) OVER ()
    FROM termbase_data.document d
    WHERE d.corpus_id = $1 AND d.counted AND d.ingested_at > since AND d.ingested_at <= until
    ORDER BY d.published DESC NULLS LAST, coalesce(d.title, d.key) COLLATE "C", d.key COLLATE "C"
    LIMIT max_rows;
END
$$;

-- The new terms and the climbers among the best 5,000 of the period's last version. Both must owe it
-- to documents that the period has added, and not to verdicts, settings or merged variants.
CREATE FUNCTION termbase_data.term_news(corpus_id bigint, since timestamptz, until timestamptz, max_rows bigint)
RETURNS TABLE (is_new boolean, news termbase_data.news_item)
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan AS $$
#variable_conflict use_column
DECLARE
    -- The last version before the period. Its kept_id is the last such version that still has its ranks.
    previous record;
    last record;
    -- Only the latest version is sure to say which documents use a term.
    latest_id bigint := (SELECT latest_version_id FROM termbase_data.corpus c WHERE c.corpus_id = $1);
    added bigint[];
    older bigint[];
    rejected bigint[];
BEGIN
    SELECT version_id, created_at, terms INTO last FROM termbase_data.version v
    WHERE v.corpus_id = $1 AND number IS NOT NULL AND has_scores AND created_at > since AND created_at <= until
    ORDER BY number DESC LIMIT 1;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    SELECT coalesce(max(version_id), 0) AS id, coalesce(max(created_at), '-infinity') AS created_at,
        coalesce(max(version_id) FILTER (WHERE has_scores), 0) AS kept_id
    INTO previous FROM termbase_data.version v
    WHERE v.corpus_id = $1 AND number IS NOT NULL AND created_at <= since;
    SELECT array_agg(document_id) FILTER (WHERE ingested_at > previous.created_at),
        coalesce(array_agg(document_id) FILTER (WHERE ingested_at <= previous.created_at), '{}')
    INTO added, older FROM termbase_data.ranked_document d
    WHERE d.corpus_id = $1 AND ingested_at <= last.created_at;
    IF added IS NULL THEN
        RETURN;
    END IF;
    rejected := ARRAY(
        SELECT term_id FROM termbase_data.judged_term j WHERE j.corpus_id = $1 AND verdict = 'rejected');

    RETURN QUERY
    WITH moved AS MATERIALIZED (
        -- A corpus's versions are written one after the other, so their ids are in order.
        SELECT s.term, s.term_id, s.rank, s.document_frequency, s.first_version_id,
            s.first_version_id > previous.id AS is_new, was.rank AS old_rank, a.document_ids
        FROM termbase_data.kept_score s
        LEFT JOIN termbase_data.kept_score was ON (was.version_id, was.term_id) = (previous.kept_id, s.term_id)
        JOIN termbase_data.candidate a ON (a.version_id, a.term_id) = (latest_id, s.term_id)
        WHERE s.version_id = last.version_id AND s.rank <= 5000 AND s.term_id <> ALL(rejected)
            AND (s.first_version_id > previous.id
                OR s.rank < was.rank AND s.document_frequency >= was.document_frequency + 3)
    ), counted AS MATERIALIZED (
        SELECT m.term, m.term_id, m.rank, m.document_frequency, m.first_version_id, m.is_new, m.old_rank, uses.*
        FROM moved m, LATERAL (
            SELECT count(*) FILTER (WHERE id = ANY(added)) AS gained, count(*) FILTER (WHERE id = ANY(older)) AS had
            FROM unnest(m.document_ids) AS id
        ) uses
    ), passed AS (
        SELECT *, count(*) OVER (PARTITION BY is_new) AS total,
            row_number() OVER (PARTITION BY is_new ORDER BY evidence DESC, rank) AS position
        FROM (
            SELECT *, CASE WHEN NOT is_new AND gained >= 3
                THEN termbase_data.gain_evidence(gained, cardinality(added), had, cardinality(older)) END AS evidence
            FROM counted
        ) tested
        -- A Bonferroni bound: by chance, less than one of all the terms is expected to pass. In a tiny
        -- corpus that is too lenient, so G² must also reach 6.63, which is p = 0.01.
        WHERE is_new AND gained > 0 OR evidence >= greatest(2 * ln(greatest(last.terms, 1)), 6.63)
    )
    SELECT p.is_new, ROW(p.term,
        CASE WHEN p.is_new
            THEN format('rank %s, in %s document%s', termbase_data.with_commas(p.rank),
                termbase_data.with_commas(p.document_frequency), CASE WHEN p.document_frequency <> 1 THEN 's' END)
            ELSE format('from rank %s to %s, in %s of the %s added documents', termbase_data.with_commas(p.old_rank),
                termbase_data.with_commas(p.rank), termbase_data.with_commas(p.gained),
                termbase_data.with_commas(cardinality(added)))
        END,
        CASE WHEN p.is_new THEN first.created_at ELSE last.created_at END, p.term_id, NULL, NULL, p.total
    )::termbase_data.news_item
    FROM passed p
    LEFT JOIN termbase_data.version first ON first.version_id = p.first_version_id
    WHERE p.position <= max_rows IS NOT FALSE
    ORDER BY p.position;
END
$$;

-- The concepts that someone has edited, or that a verdict in any corpus of the terminology has made or hidden.
CREATE FUNCTION termbase_data.changed_entries(corpus_id bigint, since timestamptz, until timestamptz, max_rows bigint)
RETURNS SETOF termbase_data.news_item LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    terminology bigint := (SELECT c.terminology_id FROM termbase_data.corpus c WHERE c.corpus_id = $1);
    corpora bigint[] := ARRAY(SELECT c.corpus_id FROM termbase_data.corpus c WHERE c.terminology_id = terminology);
BEGIN
    RETURN QUERY
    WITH last_change AS (
        SELECT DISTINCT ON (concept_key) *
        FROM (
            SELECT concept_key, changed_at, term, action, author FROM termbase_data.concept_edit
            WHERE terminology_id = terminology AND changed_at > since AND changed_at <= until
            UNION ALL
            -- Scalar subqueries are looked up by key, whatever the planner expects of the tables.
            SELECT (
                    SELECT min(e.concept_key) FROM termbase_data.entry e
                    WHERE (e.term_id, e.corpus_id) = (j.term_id, j.corpus_id) AND (j.verdict <> 'accepted') = (
                        SELECT c.withdrawn FROM termbase_data.concept c WHERE c.concept_key = e.concept_key)
                ),
                decided_at, written, CASE WHEN verdict = 'accepted' THEN 'accept' ELSE 'withdraw' END, NULL
            FROM termbase_data.judged_term j
            WHERE j.corpus_id = ANY(corpora) AND NOT imported AND decided_at > since AND decided_at <= until
        ) changes
        WHERE concept_key IS NOT NULL
        ORDER BY concept_key, changed_at DESC, author
    ), shown AS (
        SELECT *, count(*) OVER () AS total FROM last_change ORDER BY changed_at DESC, concept_key LIMIT max_rows
    )
    SELECT coalesce(d.term, s.term),
        concat_ws(' by ', CASE action
            WHEN 'accept' THEN 'accepted'
            WHEN 'withdraw' THEN 'no longer accepted'
            WHEN 'add' THEN 'added'
            WHEN 'import' THEN 'imported'
            WHEN 'merge' THEN 'merged'
            WHEN 'split' THEN 'split'
            WHEN 'remove' THEN 'removed'
            WHEN 'undo' THEN 'a change undone'
            ELSE 'edited'
        END, author),
        -- A concept that is removed, merged or hidden has no page to lead to.
        changed_at, NULL::bigint, NULL::text, CASE WHEN d.term IS NOT NULL AND NOT c.withdrawn THEN c.id END, total
    FROM shown s
    JOIN termbase_data.concept c USING (concept_key)
    LEFT JOIN termbase_data.designation d ON (d.concept_key, d.position) = (s.concept_key, 1)
    ORDER BY changed_at DESC, s.concept_key;
END
$$;

CREATE FUNCTION termbase_data.open_disputes(corpus text, since timestamptz, until timestamptz, max_rows bigint)
RETURNS SETOF termbase_data.news_item LANGUAGE plpgsql STABLE AS $$
DECLARE
    wanted bigint := termbase_data.corpus_id($1);
BEGIN
    RETURN QUERY
    WITH shown AS MATERIALIZED (
        SELECT term, term_id, decided_at, count(*) OVER () AS total FROM termbase.verdicts v
        WHERE v.corpus = $1 AND disputed AND decided_at > since AND decided_at <= until
        ORDER BY decided_at DESC, term_id LIMIT max_rows
    )
    SELECT term, (
            SELECT string_agg(DISTINCT r.verdict || ' by ' || r.reviewer, ', ') FROM termbase_data.current_verdict r
            WHERE (r.term_id, r.corpus_id) = (s.term_id, wanted) AND r.stands AND NOT r.imported
        ), decided_at, term_id, NULL::text, NULL::text, total
    FROM shown s
    ORDER BY decided_at DESC, term_id;
END
$$;

-- What failed in the last refresh by `until`, harvests that are unfinished, and files that could not
-- be read. A skipped file counts from `since` on, and the others from `unsettled_since` on.
CREATE FUNCTION termbase_data.failures(
    corpus text, since timestamptz, until timestamptz, unsettled_since timestamptz, max_rows bigint
) RETURNS SETOF termbase_data.news_item LANGUAGE plpgsql STABLE AS $$
DECLARE
    last record;
BEGIN
    SELECT started_at, CASE WHEN outcome = 'interrupted' THEN 'it was interrupted' ELSE problem END AS problem
    INTO last FROM termbase.runs r
    WHERE r.corpus = $1 AND outcome NOT IN ('busy', 'running') AND started_at <= until
    ORDER BY run DESC LIMIT 1;
    RETURN QUERY
    WITH harvests AS MATERIALIZED (
        SELECT source, problem, greatest(added_at, (SELECT max(started_at) FROM termbase.runs r WHERE r.corpus = $1))
        FROM termbase.sources s
        WHERE s.corpus = $1 AND problem IS NOT NULL
    ), files AS MATERIALIZED (
        SELECT file, reason, skipped_at FROM termbase.skipped_files f
        WHERE f.corpus = $1 AND skipped_at > since
    )
    SELECT item, detail, at, NULL::bigint, NULL::text, NULL::text, count(*) OVER ()
    FROM (
        SELECT 1, 'the last refresh', last.problem, last.started_at WHERE last.problem IS NOT NULL
        UNION ALL
        -- A refresh names the harvests that failed in it.
        SELECT 2, * FROM harvests WHERE strpos(coalesce(last.problem, ''), problem) = 0
        UNION ALL
        SELECT 3, * FROM files
    ) AS failure (position, item, detail, at)
    WHERE at > unsettled_since AND at <= until
    ORDER BY position, item COLLATE "C"
    LIMIT max_rows;
END
$$;

CREATE FUNCTION termbase.news(
    corpus text, since timestamptz DEFAULT now() - interval '7 days', max_rows integer DEFAULT 10,
    until timestamptz DEFAULT NULL
) RETURNS TABLE (
    kind text, item text, detail text, total bigint, happened_at timestamptz,
    term text, term_id bigint, document text, concept text
)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    wanted bigint := termbase_data.corpus_id($1);
    start timestamptz := coalesce(since, '-infinity');
    finish timestamptz := coalesce(until, 'infinity');
    -- Disputes and failures stay in today's news until they are settled.
    unsettled_since timestamptz := CASE WHEN until IS NULL THEN '-infinity' ELSE start END;
BEGIN
    RETURN QUERY
    SELECT n.kind, n.item, n.detail, n.total, n.happened_at, CASE WHEN n.term_id IS NOT NULL THEN n.item END,
        n.term_id, n.document, n.concept
    FROM (
        SELECT 1, 'failure', * FROM termbase_data.failures($1, start, finish, unsettled_since, max_rows) WITH ORDINALITY
        UNION ALL
        SELECT 2, 'document', * FROM termbase_data.added_documents(wanted, start, finish, max_rows) WITH ORDINALITY
        UNION ALL
        SELECT CASE WHEN t.is_new THEN 3 ELSE 4 END, CASE WHEN t.is_new THEN 'new term' ELSE 'climber' END,
            (t.news).*, t.ordinality
        FROM termbase_data.term_news(wanted, start, finish, max_rows) WITH ORDINALITY t
        UNION ALL
        SELECT 5, 'entry', * FROM termbase_data.changed_entries(wanted, start, finish, max_rows) WITH ORDINALITY
        UNION ALL
        SELECT 6, 'dispute', * FROM termbase_data.open_disputes($1, unsettled_since, finish, max_rows) WITH ORDINALITY
    ) AS n (section, kind, item, detail, happened_at, term_id, document, concept, total, position)
    ORDER BY n.section, n.position;
END
$$;
COMMENT ON FUNCTION termbase.news IS
    'What has happened since a time, by default in the last seven days: up to max_rows of each kind (failure, document, new term, climber, entry, dispute), with the kind''s total. Open disputes and failures are listed whatever their age, unless until is given.';
