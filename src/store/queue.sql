-- $1 corpus, $2 version, $3 reviewer, $4 the most open terms
WITH closed AS (
    SELECT DISTINCT term_id FROM termbase_data.standing_verdict
    WHERE corpus_id = $1 AND ($3::text IS NULL OR reviewer = $3 AND NOT imported OR final)
), judged AS (
    SELECT term_id, verdict, CASE WHEN NOT imported THEN nullif(verdict, 'unsure') = 'accepted' END AS accepted
    FROM termbase_data.combined_verdict WHERE corpus_id = $1
), open AS (
    SELECT term_id FROM termbase_data.score s
    WHERE version_id = $2 AND NOT EXISTS (SELECT FROM closed WHERE closed.term_id = s.term_id)
    ORDER BY rank
    LIMIT $4
)
SELECT a.term, a.term_id, s.rank, s.score, s.frequency, s.c_value, s.nc_value, a.prior, a.evidence,
    judged.verdict AS "verdict?", judged.accepted, open.term_id IS NOT NULL AS "is_open!"
FROM open
FULL JOIN judged USING (term_id)
JOIN termbase_data.score s USING (term_id)
JOIN termbase_data.candidate a USING (version_id, term_id)
WHERE version_id = $2 AND (open.term_id IS NOT NULL OR judged.accepted IS NOT NULL)
ORDER BY s.rank
