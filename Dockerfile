FROM python:3.11-slim

WORKDIR /app
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY src src
RUN pip install --no-cache-dir --constraint constraints.txt . \
    && useradd --uid 1000 --create-home ludometry \
    && install --directory --owner ludometry --mode 700 /games

USER 1000
ENV NUMBA_CACHE_DIR=/home/ludometry/numba
VOLUME /games
EXPOSE 8000
ENTRYPOINT ["ludometry", "serve", "--host", "0.0.0.0", "--games", "/games", "--games-only"]
