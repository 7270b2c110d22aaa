FROM ubuntu:24.04
ARG PACKAGES
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y $PACKAGES \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /opt/assignment
COPY .grader/requirements.txt .grader/*.whl .grader/
RUN python3 -m venv /opt/venv \
    && /opt/venv/bin/pip install --no-cache-dir -r .grader/requirements.txt \
    && ln -s /opt/venv/bin/grader /usr/local/bin/grader
ENV PATH=/opt/venv/bin:$PATH LANG=C.UTF-8
