-- $1 corpus, $2 version, $3 reviewer, $4 the most terms that nobody has judged,
-- $5 whether to leave out the terms that only an import has accepted, $6 the only terms to offer
WITH judged AS MATERIALIZED (
    SELECT term_id, verdict, imported FROM termbase_data.combined_verdict WHERE corpus_id = (SELECT $1::int8)
), reviewed AS MATERIALIZED (
    SELECT term_id, bool_or(final) AS is_final,
        min(verdict) FILTER (WHERE reviewer = $3 AND NOT imported) AS own
    FROM termbase_data.standing_verdict WHERE corpus_id = (SELECT $1::int8) AND $3::text IS NOT NULL
    GROUP BY term_id
), pool AS MATERIALIZED (
    SELECT term_id, verdict,
        nullif(CASE WHEN $3 IS NOT NULL THEN own WHEN NOT imported THEN verdict END, 'unsure') = 'accepted' AS accepted,
        $3 IS NOT NULL AND own IS NULL AND NOT is_final AND NOT ($5 AND imported)
            AND ($6::int8[] IS NULL OR term_id = ANY($6)) AS is_open
    FROM judged LEFT JOIN reviewed USING (term_id)
    UNION ALL (
        SELECT term_id, NULL, NULL, true FROM termbase_data.score s
        WHERE version_id = $2 AND NOT EXISTS (SELECT FROM judged WHERE judged.term_id = s.term_id)
            AND ($6 IS NULL OR term_id = ANY($6))
        ORDER BY rank
        LIMIT $4
    )
)
SELECT s.term, s.term_id, s.length::int4 AS "length!", s.rank, s.c_rank, s.score, s.frequency, s.c_value, s.nc_value, s.prior,
    s.evidence, pool.verdict AS "verdict?", pool.accepted, pool.is_open AS "is_open!"
FROM pool
JOIN termbase_data.score s USING (term_id)
WHERE version_id = $2 AND (pool.is_open OR pool.accepted IS NOT NULL)
ORDER BY s.rank
