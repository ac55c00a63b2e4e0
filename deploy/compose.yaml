# Settings come from the file .env beside this one. See README.md.
name: clara

services:
  clara:
    build:
      context: ..
      dockerfile: deploy/Containerfile
    command: [serve, --host, 0.0.0.0, --workers, "2"]
    env_file: .env
    environment:
      CLARA_PUBLIC_URL: ${CLARA_PUBLIC_URL:?Set it in .env to the address that tablets will use}
      DATABASE_URL: postgres://clara@postgres/clara
      # Apart from the URL, where punctuation would need encoding.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set it in .env to a long random password}
      REDIS_URL: redis://redis:6379
      # A proxy on this machine arrives from the gateway below. Only it, and any proxy in .env, may name the client.
      FORWARDED_ALLOW_IPS: ${CLARA_NETWORK:-172.30.83}.1,${FORWARDED_ALLOW_IPS:-}
    ports:
      - ${CLARA_LISTEN:-127.0.0.1:8000}:8000
    volumes:
      - data:/data
      - backups:/backups
    networks: [front, storage]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: clara
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env to a long random password}
    volumes:
      - postgres:/var/lib/postgresql/data
    networks: [storage]
    healthcheck:
      # Over TCP: the server that runs during the first start listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, clara]
      interval: 5s
      start_period: 1m
    restart: unless-stopped

  redis:
    image: redis:7
    # It only passes nudges on, so there is nothing to keep.
    command: [redis-server, --save, ""]
    user: redis
    networks: [storage]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    read_only: true
    cap_drop: [ALL]
    restart: unless-stopped

networks:
  front:
    ipam:
      config:
        - subnet: ${CLARA_NETWORK:-172.30.83}.0/24
          gateway: ${CLARA_NETWORK:-172.30.83}.1
  storage:
    internal: true

volumes:
  data:
  backups:
  postgres:
