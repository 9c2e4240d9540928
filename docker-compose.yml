# A shared server for termbase, a scheduler that refreshes its corpora, and the review page. See
# docs/database.md.
#
#   POSTGRES_PASSWORD=... docker compose up --detach --wait
#   export DATABASE_URL=postgres://termbase@localhost/termbase PGPASSWORD=...

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: termbase
      POSTGRES_DB: termbase
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password, here or in a .env file}
    command: [postgres, -c, shared_buffers=256MB, -c, max_wal_size=2GB]
    # Parallel queries need more shared memory than a container's default.
    shm_size: 512mb
    ports:
      # This server has no TLS, so other machines reach it only if TERMBASE_BIND says so.
      - ${TERMBASE_BIND:-127.0.0.1}:${TERMBASE_PORT:-5432}:5432
    volumes:
      - data:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new volume listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, termbase]
      interval: 5s
      timeout: 5s
      retries: 12

  scheduler:
    build: .
    restart: unless-stopped
    command: [schedule, "${TERMBASE_SCHEDULE:-30 2 * * *}"]
    environment:
      DATABASE_URL: postgres://termbase@database/termbase
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password, here or in a .env file}
      TZ: ${TZ:-UTC}
      # Sources belong to a machine, and each new container has a new host name.
      TERMBASE_MACHINE: compose
    volumes:
      - ${TERMBASE_DOCUMENTS:-./documents}:/documents:ro
    depends_on:
      database:
        condition: service_healthy

  review:
    build: .
    restart: unless-stopped
    # Reviewers sign in; `termbase credentials add NAME` makes their secrets.
    command: [serve, --listen, "0.0.0.0:8417", --allow-host, "${TERMBASE_REVIEW_HOST:-localhost}"]
    environment:
      DATABASE_URL: postgres://termbase@database/termbase
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password, here or in a .env file}
      TZ: ${TZ:-UTC}
    ports:
      # Plain HTTP, so other machines reach it only if TERMBASE_REVIEW_BIND says so.
      - ${TERMBASE_REVIEW_BIND:-127.0.0.1}:${TERMBASE_REVIEW_PORT:-8417}:8417
    depends_on:
      database:
        condition: service_healthy

volumes:
  data:
