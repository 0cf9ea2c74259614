FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY agents agents
COPY bot bot
RUN python -m venv /opt/handrail && /opt/handrail/bin/pip install --no-cache-dir -c constraints.txt .

FROM python:3.11-slim
COPY --from=build /opt/handrail /opt/handrail
# Mount handrail.yml here.
WORKDIR /etc/handrail
ENV PATH=/opt/handrail/bin:$PATH HANDRAIL_HOST=0.0.0.0 PORT=3000 PYTHONUNBUFFERED=1 MPLCONFIGDIR=/tmp/matplotlib
USER 65532:65532
EXPOSE 3000
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import os, urllib.request as r; r.urlopen(f'http://127.0.0.1:{os.environ[\"PORT\"]}/healthz', timeout=3)"]
ENTRYPOINT ["handrail"]
CMD ["serve"]
