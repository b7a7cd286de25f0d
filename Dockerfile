FROM python:3.13-slim

COPY pyproject.toml README.md /src/
COPY app /src/app
COPY static /src/static
COPY templates /src/templates
RUN pip install --no-cache-dir --root-user-action=ignore /src \
    && install -d -o 10001 -g 10001 /data

ENV BOUNDARY_LAB_HOST=0.0.0.0 \
    BOUNDARY_LAB_PORT=8000 \
    BOUNDARY_LAB_NO_BROWSER=1 \
    BOUNDARY_LAB_DATA_DIR=/data
USER 10001:10001
VOLUME /data
EXPOSE 8000

# The first start compiles for the processor that it finds, and keeps the result in the volume.
HEALTHCHECK --start-period=5m --timeout=5s CMD ["python", "-c", "import http.client, os; \
server = http.client.HTTPConnection('127.0.0.1', int(os.environ['BOUNDARY_LAB_PORT'])); \
server.request('GET', '/healthz'); \
raise SystemExit(server.getresponse().status != 200)"]
ENTRYPOINT ["boundary-lab"]
