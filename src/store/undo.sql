-- $1 corpus, $2 reviewer, $3 the submission to undo, $4 the submission that undoes it
WITH undone AS (
    SELECT coalesce(a.term_id, v.term_id) AS row_id, v.term_id, v.term, v.written, v.verdict_id,
        v.verdict, v.final, v.note, c.latest_version_id
    FROM termbase_data.verdict v
    JOIN termbase_data.corpus c USING (corpus_id)
    LEFT JOIN termbase_data.alias a ON (a.version_id, a.variant_id) = (c.latest_version_id, v.term_id)
    WHERE (v.corpus_id, v.submission, v.reviewer) = ($1, $3, $2)
), spellings AS (
    SELECT row_id, row_id AS term_id FROM undone
    UNION
    SELECT row_id, a.variant_id
    FROM undone JOIN termbase_data.alias a ON (a.version_id, a.term_id) = (latest_version_id, row_id)
), said AS (
    SELECT row_id, term_id, term, written, verdict, final, note, verdict_id
    FROM termbase_data.verdict JOIN spellings USING (term_id)
    WHERE corpus_id = $1 AND term_id = ANY(ARRAY(SELECT term_id FROM spellings)) AND reviewer = $2
        AND NOT imported
), unchanged AS (
    -- If the reviewer has said something else of a term since, that stays.
    SELECT row_id
    FROM (SELECT DISTINCT ON (row_id) * FROM said ORDER BY row_id, verdict_id DESC) last
    JOIN undone u USING (row_id)
    WHERE (last.verdict, last.final, last.note) IS NOT DISTINCT FROM (u.verdict, u.final, u.note)
), earlier AS (
    SELECT DISTINCT ON (term_id) * FROM said
    WHERE verdict_id < (SELECT min(verdict_id) FROM undone)
    ORDER BY term_id, verdict_id DESC
), restored AS (
    -- Under every spelling and in the old order, so that the same one is the latest again.
    SELECT * FROM earlier WHERE verdict IS NOT NULL
    UNION ALL
    SELECT row_id, term_id, term, written, NULL, false, NULL, verdict_id FROM undone u
    WHERE NOT EXISTS (SELECT FROM earlier e WHERE e.term_id = u.term_id AND e.verdict IS NOT NULL)
), added AS (
    INSERT INTO termbase_data.verdict
        (corpus_id, term_id, term, written, verdict, final, reviewer, note, submission)
    SELECT $1, term_id, term, written, verdict, final, $2, note, $4 FROM restored
    WHERE row_id IN (SELECT row_id FROM unchanged) AND NOT EXISTS (
        SELECT FROM termbase_data.verdict WHERE (corpus_id, submission, reviewer) = ($1, $4, $2))
    ORDER BY verdict_id
    ON CONFLICT DO NOTHING
)
SELECT DISTINCT ON (row_id) row_id AS "id!", written AS "term!", written AS "written!"
FROM undone
ORDER BY row_id, verdict_id
