# Three nodes at http://localhost:8000: POSTGRES_PASSWORD=... docker compose -f deploy/compose.yaml up
name: turnhall

x-node: &node
  build: { context: .., dockerfile: deploy/Dockerfile }
  restart: always
  ulimits: { nofile: 100000 }
  environment:
    TURNHALL_DB: postgresql://turnhall@postgres/turnhall
    PGPASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the database}
    TURNHALL_BUS: nats://nats:4222
    # nginx, and a proxy on the host, which comes in by this network's gateway.
    TURNHALL_TRUST_PROXY: 172.30.0.0/24
  depends_on:
    postgres: { condition: service_healthy }
    nats: { condition: service_started }

services:
  node1: *node
  node2: *node
  node3: *node
  postgres:
    image: postgres:17
    restart: always
    environment:
      POSTGRES_USER: turnhall
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "turnhall"]
      interval: 2s
  nats:
    image: nats:2
    restart: always
  nginx:
    image: nginx:stable
    restart: always
    ports: ["127.0.0.1:8000:8000"]
    ulimits: { nofile: 100000 }
    volumes:
      - ./nginx-main.conf:/etc/nginx/nginx.conf:ro
      - ./nginx-cluster.conf:/etc/nginx/conf.d/default.conf:ro
    depends_on: [node1, node2, node3]

networks:
  default:
    ipam:
      config: [{ subnet: 172.30.0.0/24 }]

volumes:
  database:
