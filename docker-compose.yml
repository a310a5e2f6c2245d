# The scaled-out set-up. docs/deployment.md says what to put in .env first.
name: replyguard

x-replyguard: &replyguard
  build: .
  restart: unless-stopped
  stop_grace_period: 20s
  environment:
    REPLYGUARD_DATABASE_URL: postgresql://replyguard@postgres/replyguard
    # Outside the URL, a password needs no escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env to a long random value}
    REPLYGUARD_BROKER_URL: redis://redis:6379/0
    REPLYGUARD_SECRET_KEY: ${REPLYGUARD_SECRET_KEY:?Set REPLYGUARD_SECRET_KEY in .env to a long random value}
    REPLYGUARD_PUBLIC_URL: ${REPLYGUARD_PUBLIC_URL:-}
    REPLYGUARD_YOUTUBE_API_KEY: ${REPLYGUARD_YOUTUBE_API_KEY:-}
    REPLYGUARD_YOUTUBE_DAILY_QUOTA: ${REPLYGUARD_YOUTUBE_DAILY_QUOTA:-}
    REPLYGUARD_MODEL: ${REPLYGUARD_MODEL:-}
    REPLYGUARD_OPEN_API: ${REPLYGUARD_OPEN_API:-}
    REPLYGUARD_API_ORIGINS: ${REPLYGUARD_API_ORIGINS:-}
    REPLYGUARD_API_REQUESTS_PER_MINUTE: ${REPLYGUARD_API_REQUESTS_PER_MINUTE:-}
    REPLYGUARD_HEARTBEAT_URL: ${REPLYGUARD_HEARTBEAT_URL:-}
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

# Workers and beat are well if jobs keep finishing, which the web process can tell.
x-jobs-finish: &jobs-finish
  test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://web:8740/healthz/worker')"]
  interval: 60s
  start_period: 90s

services:
  web:
    <<: *replyguard
    command: [web, --host, 0.0.0.0]
    ports: ["127.0.0.1:8740:8740"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8740/healthz')"]
      interval: 15s
      start_period: 60s

  worker:
    <<: *replyguard
    command: [worker]
    deploy: { replicas: 2 }
    healthcheck: *jobs-finish

  beat:
    <<: *replyguard
    command: [beat]
    healthcheck: *jobs-finish

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: replyguard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env to a long random value}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, replyguard]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    # It holds only job messages and rate counters, so nothing needs saving.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  https:
    profiles: [https]
    image: caddy:2
    restart: unless-stopped
    environment:
      REPLYGUARD_PUBLIC_URL: ${REPLYGUARD_PUBLIC_URL:-}
      UPSTREAM: web:8740
    ports: ["80:80", "443:443"]
    volumes: ["certificates:/data", "./Caddyfile:/etc/caddy/Caddyfile:ro"]
    depends_on:
      web: { condition: service_healthy }

volumes:
  postgres:
  certificates:
