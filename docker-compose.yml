# guildgraph beside the official Neo4j image. docs/database.md shows how to use it.
name: guildgraph

services:
  neo4j:
    image: neo4j:5.26
    restart: unless-stopped
    # A clean stop after a large write takes longer than the default 10 s.
    stop_grace_period: 2m
    environment:
      NEO4J_AUTH: neo4j/${GUILDGRAPH_NEO4J_PASSWORD:?set it to a password of 8 or more characters, with no slash}
      NEO4J_server_memory_heap_max__size: ${NEO4J_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${NEO4J_PAGE_CACHE:-1g}
      NEO4J_db_lock_acquisition_timeout: 60s
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - graph:/data
    healthcheck:
      # Neo4j opens its HTTP port last.
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/7474"]
      interval: 5s
      start_period: 5m

  guildgraph:
    build: .
    restart: unless-stopped
    # Requests in flight get 20 s to finish, and the default of 10 s would cut them off.
    stop_grace_period: 45s
    # The first start makes an API key. `docker compose logs guildgraph` shows the address that signs you in.
    command: [serve, --listen, "0.0.0.0:8080"]
    volumes:
      - home:/home/guildgraph
    ports:
      - 127.0.0.1:8080:8080
    environment: &settings
      GUILDGRAPH_SCHEDULE_EVERY: ${GUILDGRAPH_SCHEDULE_EVERY:-24h}
      # With the profile "temporal", set this to temporal:7233.
      GUILDGRAPH_TEMPORAL_ADDRESS: ${GUILDGRAPH_TEMPORAL_ADDRESS:-}
      GUILDGRAPH_NEO4J_URI: bolt://neo4j:7687
      GUILDGRAPH_NEO4J_USER: neo4j
      GUILDGRAPH_NEO4J_PASSWORD: ${GUILDGRAPH_NEO4J_PASSWORD:?}
      GUILDGRAPH_NEO4J_DATABASE: neo4j
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      neo4j:
        condition: service_healthy

  # Temporal's development server. It keeps nothing, and need not: the workers make their schedules again.
  temporal:
    profiles: [temporal]
    image: temporalio/temporal:1.7.0
    restart: unless-stopped
    command: [server, start-dev, --ip, 0.0.0.0]
    ports:
      - 127.0.0.1:8233:8233
    healthcheck:
      test: [CMD, temporal, operator, cluster, health]
      interval: 5s
      start_period: 1m

  worker:
    profiles: [temporal]
    build: .
    restart: unless-stopped
    # Time to stop a run and release its leases.
    stop_grace_period: 45s
    command: [worker]
    deploy:
      replicas: 2
    environment:
      <<: *settings
      GUILDGRAPH_TEMPORAL_ADDRESS: temporal:7233
    healthcheck:
      disable: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      neo4j:
        condition: service_healthy
      temporal:
        condition: service_healthy

volumes:
  graph:
  home:
