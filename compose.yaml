# Put DOMAIN=game.example.org in a file called .env, and run `docker compose up --detach`.
# docs/assassins/host-a-game.md has the rest.
services:
  ludometry:
    build: .
    command: ["--public-url", "https://${DOMAIN:?Set DOMAIN in .env}"]
    env_file: .env
    volumes: ["games:/games"]
    restart: unless-stopped

  caddy:
    image: caddy:2
    command: ["caddy", "reverse-proxy", "--from", "${DOMAIN}", "--to", "ludometry:8000"]
    ports: ["80:80", "443:443"]
    volumes: ["certificates:/data"]
    restart: unless-stopped

volumes:
  games:
  certificates:
