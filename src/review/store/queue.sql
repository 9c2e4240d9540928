-- $1 corpus, $2 reviewer, $3 whether to leave out the terms that only an import has accepted
WITH judged AS MATERIALIZED (
    SELECT term_id, verdict, imported FROM termbase_data.combined_verdict WHERE corpus_id = (SELECT $1::int8)
), reviewed AS MATERIALIZED (
    SELECT term_id, bool_or(final) AS is_final,
        min(verdict) FILTER (WHERE reviewer = $2 AND NOT imported) AS own
    FROM termbase_data.standing_verdict WHERE corpus_id = (SELECT $1::int8) AND $2::text IS NOT NULL
    GROUP BY term_id
)
SELECT term_id AS "term_id!", verdict,
    nullif(CASE WHEN $2 IS NOT NULL THEN own WHEN NOT imported THEN verdict END, 'unsure') = 'accepted' AS accepted,
    coalesce($2 IS NOT NULL AND own IS NULL AND NOT is_final AND NOT ($3 AND imported), false) AS "is_open!"
FROM judged LEFT JOIN reviewed USING (term_id)
