# From the top of the repository: docker build -f deploy/Dockerfile -t flashsale .
FROM rust:1.95.0-trixie AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path . --root /installed

# The client is for `flashsale backup` and `restore`, and must be as new as the server.
FROM debian:13.1-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates postgresql-client-17 \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /installed/bin/flashsale /usr/local/bin/
USER nobody
ENV FLASHSALE_LISTEN=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["flashsale"]
CMD ["serve"]
