# Certeza with its workers, PostgreSQL and TLS. See docs/deploy.md.
name: certeza

x-service: &service
  restart: unless-stopped
  logging:
    driver: local # rotates, which the default driver does not

x-certeza: &certeza
  <<: *service
  build: ..
  init: true
  # Longer than the 30 s that a process takes at most to drain.
  stop_grace_period: 40s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Every process also gets the rest of .env: other settings, and your workflows' own secrets.
  env_file:
    - path: .env
      required: false
  environment:
    CERTEZA_DATABASE: postgres://certeza@postgres/certeza
    # Apart from the URL, where it would have to be percent-encoded.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    CERTEZA_ADMIN_KEY: ${CERTEZA_ADMIN_KEY:?set it in deploy/.env}
    CERTEZA_SECRET: ${CERTEZA_SECRET:?set it in deploy/.env}
    CERTEZA_PUBLIC_URL: https://${CERTEZA_DOMAIN:?set it in deploy/.env}
    CERTEZA_BLOBS: ${CERTEZA_BLOBS:-/data/blobs}
    CERTEZA_WORKFLOWS: /workflows/index.ts
  volumes:
    - blobs:/data
    - ${WORKFLOWS_FOLDER:-./workflows}:/workflows:ro
  depends_on:
    postgres:
      condition: service_healthy

services:
  api:
    <<: *certeza
    command: [serve, --no-worker]

  worker:
    <<: *certeza
    command: [worker]
    deploy:
      replicas: ${WORKERS:-2}

  postgres:
    <<: *service
    image: postgres:18
    # Each Certeza process opens up to 21 connections.
    command: [postgres, -c, max_connections=300]
    shm_size: 256mb
    stop_grace_period: 1m
    environment:
      POSTGRES_USER: certeza
      POSTGRES_DB: certeza
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, which the server that only initialises the database does not open.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, certeza]
      interval: 5s
      start_period: 1m

  caddy:
    <<: *service
    image: caddy:2
    ports: ["80:80", "443:443", "443:443/udp"]
    environment:
      CERTEZA_DOMAIN: ${CERTEZA_DOMAIN:?set it in deploy/.env}
      CERTEZA_TLS: ${CERTEZA_TLS:?set it in deploy/.env, to your email address or to internal}
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy:/data
    depends_on: [api]

volumes:
  blobs:
  caddy:
  postgres:
