# Team mode: see docs/team.md. Settings, and the database's password, go in a file .env beside this one.
name: crackline

x-crackline: &crackline
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    CRACKLINE_DATABASE_URL: postgres://crackline@database:5432/postgres
    CRACKLINE_DATABASE_PASSWORD: ${CRACKLINE_DATABASE_PASSWORD:?Choose one, and put it in .env}
    CRACKLINE_BROKER_URL: redis://broker:6379/0
    CRACKLINE_LOG_FORMAT: json
  volumes:
    - data:/data
  depends_on:
    web: { condition: service_healthy }

x-check: &check
  interval: 60s
  timeout: 30s
  start_period: 120s
  start_interval: 5s

services:
  web:
    <<: *crackline
    command: [crackline, serve, --web-only, --host, 0.0.0.0, --port, "8000"]
    ports:
      - ${CRACKLINE_LISTEN:-127.0.0.1:8000}:8000
    depends_on:
      database: { condition: service_healthy }
      broker: { condition: service_healthy }
    healthcheck:
      <<: *check
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/sign-in/')"]

  worker:
    <<: *crackline
    command: [crackline, work, cpu]
    healthcheck:
      <<: *check
      test: [CMD, crackline, work, cpu, --check]

  scheduler:
    <<: *crackline
    command: [crackline, work, scheduler, control, train]
    healthcheck:
      <<: *check
      test: [CMD, crackline, work, control, train, --check]

  gpu-worker:
    <<: *crackline
    profiles: [gpu]
    build: { context: ., args: { EXTRAS: "team,train" } }
    command: [crackline, work, gpu]
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]
    healthcheck:
      <<: *check
      test: [CMD, crackline, work, gpu, --check]

  database:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: crackline
      POSTGRES_DB: postgres
      POSTGRES_PASSWORD: ${CRACKLINE_DATABASE_PASSWORD:?Choose one, and put it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      <<: *check
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, crackline, --dbname, postgres]

  broker:
    image: redis:7.2
    restart: unless-stopped
    command: [redis-server, --save, ""]  # messages only wake workers, so none needs keeping
    healthcheck:
      <<: *check
      test: [CMD, redis-cli, ping]

volumes:
  data:
  database:
