# The lab with everything built, so that it runs with no network. See docs/install.md.
ARG BASE=golang:1.26.8-bookworm
FROM ${BASE}

# The owner of the notebooks. To mount a folder of your own, build with your own number.
ARG UID=1000
RUN apt-get update \
 && apt-get install --yes --no-install-recommends python3-venv tini \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home --uid "${UID}" reader

USER reader
ENV HOME=/home/reader \
    GOPATH=/home/reader/go \
    PATH=/home/reader/go/bin:/usr/local/go/bin:/usr/local/bin:/usr/bin:/bin \
    CGO_ENABLED=0

# "sumlab kernel" builds the Go tools, and running one notebook installs Jupyter. Go drops
# from its build cache what has lain unused for five days, hence the date.
COPY --chown=reader . /tmp/sumlab
RUN go -C /tmp/sumlab install ./cmd/sumlab \
 && mkdir /tmp/trial "${HOME}/notebooks" \
 && cd /tmp/trial \
 && sumlab kernel \
 && PIP_NO_CACHE_DIR=1 sumlab run 00_start_here \
 && rm -rf /tmp/sumlab /tmp/trial \
 && find "$(go -C / env GOCACHE)" -type f -name '*-[ad]' -exec touch --date=2100-01-01 {} +

WORKDIR /home/reader/notebooks
VOLUME /home/reader/notebooks
EXPOSE 8888
ENTRYPOINT ["tini", "--", "sumlab"]
CMD ["lab", "--no-browser", "--ip", "0.0.0.0", "--port", "8888"]
