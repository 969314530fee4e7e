FROM python:3.11-slim AS build
ARG EXTRAS=team
COPY . /source
RUN python -m venv /opt/crackline && /opt/crackline/bin/pip install --no-cache-dir -r /source/requirements.txt "/source[$EXTRAS]"

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home crackline && install -d -o crackline -g crackline -m 700 /data
COPY --from=build /opt/crackline /opt/crackline
ENV PATH=/opt/crackline/bin:$PATH CRACKLINE_DATA_DIR=/data PYTHONUNBUFFERED=1
USER 10001
CMD ["crackline", "serve", "--host", "0.0.0.0"]
