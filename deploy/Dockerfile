# From the top of the repository: docker build -f deploy/Dockerfile -t flashsale .
FROM rust:1-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path . --root /installed

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /installed/bin/flashsale /usr/local/bin/
USER nobody
ENV FLASHSALE_LISTEN=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["flashsale"]
CMD ["serve"]
