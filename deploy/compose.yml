# In a clone, with handrail.yml and .env beside pyproject.toml, and REDIS_PASSWORD in .env:
#   docker compose --env-file .env -f deploy/compose.yml up -d --build
name: handrail

services:
  handrail:
    build: ..
    env_file: ../.env
    environment:
      HANDRAIL_HOST: 0.0.0.0
      PORT: "3000"
      REDIS_URL: redis://default:${REDIS_PASSWORD:?add it to .env, made by `openssl rand -hex 24`}@redis:6379/0
    volumes:
      # Mount each file and folder that handrail.yml names in the same way. User 65532 must be able to read them.
      - type: bind
        source: ../handrail.yml
        target: /etc/handrail/handrail.yml
        read_only: true
        bind: {create_host_path: false}
    ports: ["127.0.0.1:3000:3000"]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 45s
    restart: unless-stopped
    depends_on:
      redis: {condition: service_healthy}

  redis:
    image: redis:7.2-alpine
    user: redis
    # The password goes in on standard input, which keeps it out of the list of processes.
    command:
      - sh
      - -c
      - |
        exec redis-server - <<END
        requirepass $$REDISCLI_AUTH
        appendonly yes
        maxmemory-policy noeviction
        END
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  redis:
