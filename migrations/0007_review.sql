-- Who may sign in to the review page.
--
-- Backups leave these two tables alone, so that a restore brings no revoked credential back.

CREATE TABLE termbase_data.credential (
    reviewer text PRIMARY KEY CHECK (reviewer <> ''),
    -- A hash of the secret.
    digest bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
) WITH (vacuum_truncate = false, toast.vacuum_truncate = false);
COMMENT ON TABLE termbase_data.credential IS
    'What a reviewer signs in to the review page with. Reference table.';

CREATE TABLE termbase_data.sign_in (
    -- A hash of the browser's cookie.
    digest bytea PRIMARY KEY,
    reviewer text NOT NULL REFERENCES termbase_data.credential ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
) WITH (vacuum_truncate = false, toast.vacuum_truncate = false);
COMMENT ON TABLE termbase_data.sign_in IS 'A browser that is signed in. Reference table.';
