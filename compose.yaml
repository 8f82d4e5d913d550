# DOMAIN=coding.example.org docker compose up -d
# docs/hosting.md has the steps.
name: intercoder

services:
  intercoder:
    build: .
    restart: unless-stopped
    init: true
    stop_grace_period: 30s
    environment:
      INTERCODER_PUBLIC_URL: https://${DOMAIN:?Set DOMAIN to this server's name, such as coding.example.org}
    volumes:
      - studies:/studies
      - home:/home/intercoder # the cache, the encoder and LLM keys
    logging: &small-log
      driver: local

  caddy:
    image: caddy:2
    restart: unless-stopped
    depends_on: [intercoder]
    ports: ["80:80", "443:443"]
    environment:
      DOMAIN: ${DOMAIN}
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    logging: *small-log

volumes:
  studies:
  home:
  certificates:
