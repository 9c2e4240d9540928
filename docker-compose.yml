# A shared server for termbase, a scheduler that refreshes its corpora, and the review page. See
# docs/database.md.
#
#   POSTGRES_PASSWORD=... docker compose up --detach --wait
#   export DATABASE_URL=postgres://termbase@localhost/termbase PGPASSWORD=...
#
# The profile citus adds a coordinator and two workers. See docs/citus.md.

x-citus-node: &citus-node
  profiles: [citus]
  image: citusdata/citus:13.0
  restart: unless-stopped
  environment:
    POSTGRES_USER: termbase
    POSTGRES_DB: termbase
    POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password, here or in a .env file}
  command:
    - postgres
    - --shared_buffers=256MB
    - --max_wal_size=2GB
    - --hba_file=/etc/citus_hba.conf
    - --citus.node_conninfo=sslmode=prefer
  configs:
    - source: citus-hba
      target: /etc/citus_hba.conf
  shm_size: 512mb
  networks: [citus]
  healthcheck:
    test: [CMD, pg_isready, --host, 127.0.0.1, --username, termbase]
    interval: 5s
    timeout: 5s
    retries: 12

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
      DATABASE_URL: postgres://termbase@${TERMBASE_SERVER:-database}/termbase
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password, here or in a .env file}
      TZ: ${TZ:-UTC}
      # Sources belong to a machine, and each new container has a new host name.
      TERMBASE_MACHINE: compose
    volumes:
      - ${TERMBASE_DOCUMENTS:-./documents}:/documents:ro
    depends_on:
      database:
        condition: service_healthy
      distribute:
        condition: service_completed_successfully
        required: false

  review:
    build: .
    restart: unless-stopped
    # Reviewers sign in; `termbase credentials add NAME` makes their secrets.
    command: [serve, --listen, "0.0.0.0:8417", --allow-host, "${TERMBASE_REVIEW_HOST:-localhost}"]
    environment:
      DATABASE_URL: postgres://termbase@${TERMBASE_SERVER:-database}/termbase
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password, here or in a .env file}
      TZ: ${TZ:-UTC}
    ports:
      # Plain HTTP, so other machines reach it only if TERMBASE_REVIEW_BIND says so.
      - ${TERMBASE_REVIEW_BIND:-127.0.0.1}:${TERMBASE_REVIEW_PORT:-8417}:8417
    depends_on:
      database:
        condition: service_healthy
      distribute:
        condition: service_completed_successfully
        required: false

  coordinator:
    <<: *citus-node
    networks:
      default:
      citus:
        # Unlike the service's name, this never leads through the other network.
        aliases: [coordinator-node]
    ports:
      - ${TERMBASE_BIND:-127.0.0.1}:${TERMBASE_CITUS_PORT:-5433}:5432
    volumes:
      - coordinator:/var/lib/postgresql/data

  worker1:
    <<: *citus-node
    volumes:
      - worker1:/var/lib/postgresql/data

  worker2:
    <<: *citus-node
    volumes:
      - worker2:/var/lib/postgresql/data

  # It runs at each start, and changes nothing after the first.
  distribute:
    profiles: [citus]
    build: .
    command: [db, distribute, --coordinator, coordinator-node, --worker, worker1, --worker, worker2]
    environment:
      DATABASE_URL: postgres://termbase@coordinator/termbase
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password, here or in a .env file}
    depends_on:
      coordinator:
        condition: service_healthy
      worker1:
        condition: service_healthy
      worker2:
        condition: service_healthy

configs:
  citus-hba:
    # The nodes connect to each other as whoever asks, without that user's password. The range holds
    # only them: the host has the gateway's address, outside it.
    content: |
      local all all trust
      host all all 172.29.57.128/25 trust
      host all all all scram-sha-256

networks:
  citus:
    internal: true
    ipam:
      config:
        - subnet: 172.29.57.0/24
          gateway: 172.29.57.1
          ip_range: 172.29.57.128/25

volumes:
  data:
  coordinator:
  worker1:
  worker2:
