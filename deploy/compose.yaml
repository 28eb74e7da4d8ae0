# One node and the three servers, which only it can reach.
#   echo "SERVICE_PASSWORD=p$(openssl rand -hex 24)" > deploy/.env
#   echo "FLASHSALE_SHOP_NAME=My shop" >> deploy/.env     # and any other setting of `flashsale serve`
#   docker compose -f deploy/compose.yaml up -d
#   docker compose -f deploy/compose.yaml exec flashsale flashsale admin create you@example.com
name: flashsale

services:
  flashsale:
    build: { context: .., dockerfile: deploy/Dockerfile }
    ports: ["127.0.0.1:8080:8080"]
    env_file: .env
    environment:
      FLASHSALE_DATABASE_URL: postgres://flashsale:${SERVICE_PASSWORD:?set it in deploy/.env}@postgres/flashsale
      FLASHSALE_REDIS_URL: redis://:${SERVICE_PASSWORD}@redis:6379
      FLASHSALE_NATS_URL: nats://flashsale:${SERVICE_PASSWORD}@nats:4222
      FLASHSALE_PUBLIC_URL: ${FLASHSALE_PUBLIC_URL:-${PUBLIC_URL:-http://127.0.0.1:8080}}
      # The port above leads here, whatever .env says.
      FLASHSALE_LISTEN: 0.0.0.0:8080
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }
      nats: { condition: service_started }
    stop_grace_period: 30s
    restart: unless-stopped

  postgres:
    image: postgres:17.10
    environment:
      POSTGRES_USER: flashsale
      POSTGRES_PASSWORD: ${SERVICE_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    shm_size: 512m
    healthcheck: { test: [CMD, pg_isready, -h, 127.0.0.1, -U, flashsale], interval: 2s, retries: 30 }
    restart: unless-stopped

  redis:
    image: redis:7.4.7
    command: [redis-server, --requirepass, "${SERVICE_PASSWORD}", --save, "", --maxmemory-policy, noeviction]
    restart: unless-stopped

  nats:
    image: nats:2.12.15
    command: [--jetstream, --store_dir, /data, --user, flashsale, --pass, "${SERVICE_PASSWORD}"]
    volumes: ["nats:/data"]
    restart: unless-stopped

volumes:
  postgres:
  nats:
