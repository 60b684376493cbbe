# The service alone. It has no Java, so it needs GUILDGRAPH_NEO4J_URI: see docker-compose.yml.
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS
ARG TARGETARCH
ARG VERSION=dev
RUN --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -tags nomsgpack,disable_grpc_modules -ldflags "-s -w -X main.version=$VERSION" -o /guildgraph ./cmd/guildgraph

FROM alpine:3.22
RUN adduser -D -u 10001 guildgraph
COPY --from=build /guildgraph /usr/local/bin/guildgraph
USER 10001
WORKDIR /home/guildgraph
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
    CMD ["wget", "-q", "-O", "/dev/null", "http://127.0.0.1:8080/healthz"]
ENTRYPOINT ["guildgraph"]
CMD ["serve", "--listen", "0.0.0.0:8080"]
