FROM python:3.11-slim-trixie AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/opt/replyguard uv sync --frozen --no-editable --no-cache

FROM python:3.11-slim-trixie
# pg_dump and pg_restore, for backups.
RUN apt-get update && apt-get install -y --no-install-recommends postgresql-client && rm -rf /var/lib/apt/lists
RUN useradd --create-home --uid 10001 replyguard
COPY --from=build /opt/replyguard /opt/replyguard
ENV PATH=/opt/replyguard/bin:$PATH REPLYGUARD_HOME=/home/replyguard PYTHONUNBUFFERED=1
USER replyguard
WORKDIR /home/replyguard
EXPOSE 8740
ENTRYPOINT ["replyguard"]
CMD ["serve", "--host", "0.0.0.0"]
