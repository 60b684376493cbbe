# Copy this to guildgraph.yaml, or name a file with --config or GUILDGRAPH_CONFIG.
# What is set here is the default; what is commented out is an example.
# A variable such as GUILDGRAPH_SERVE_LISTEN overrides the file, and a flag overrides both.

server: default # The game server that commands are about.

# Your own Neo4j. With no uri, a private one is run (docs/database.md).
neo4j:
  user: neo4j
  # uri: neo4j+s://graph.example.com
  # password: change-me # Better in GUILDGRAPH_NEO4J_PASSWORD.
  # database: games

# The private Neo4j. Left out, these suit the machine.
# data_dir: /var/lib/guildgraph
# cache_dir: /var/cache/guildgraph
# db: {bolt_port: 17687, http_port: 17474, heap: 4g, page_cache: 2g}

# Servers that live in other databases (docs/operations.md).
# databases:
#   - uri: neo4j+s://asia.example.com
#     user: neo4j
#     password: change-me
#     password_env: ASIA_PASSWORD # A variable that holds the password, in its place.
#     database: games
#     servers: [kr1, jp1]

# How rows become a graph. A server pins these at its first sync (docs/sync.md).
graph:
  # interval_minutes: 10
  # tie_minutes: 25
  # idle_zones: [Lobby, Harbour]
  # time_zone: Asia/Seoul
  # day_start_hour: 5
  # blanks_to_quit: 3
  # partial_rosters: true

sync:
  strict: false # Write nothing if any row is bad.
  keep_days: 0 # Prune all but this many days of play, for good. 0 keeps all.
  max_crowd: 2000 # Players in one zone at once.
  # max_line_bytes: 1048576
  # max_field_bytes: 4096
  # max_file_bytes: 17179869184
  # max_rows: 100000000

# Ways to read logs, for `sync --source NAME` (docs/logs.md).
sources:
  # feed:
  #   paths: ["s3://logs/guild-events/"]
  #   kind: events
  #   columns: [guild=params.alliance_id]
  #   values: ["event:alliance_left=leave"]
  #   time_zone: Europe/Berlin
  # shop: {paths: [shop.xlsx], sheet: Orders, where: [status=paid]}
  # analytics: {preset: ga4, group_type: guild}
  # live: {paths: ["postgres://reader@db/game"], query: "SELECT * FROM guild_log", cursor: id, overlap: 10000}
  # legacy: {header: "time,player,guild,zone", date_order: dmy, decimal_mark: ",", encoding: windows-1251}

# docs/models.md
model:
  name: default
  seed: 1
  theta: 0.1
  active_days: 14
  horizon_days: 7
  blame: {window_days: 15, alpha: 1, same_guild: false}
  # value_column: lifetime_value # Left out, a player is worth their purchases, or else 1.
  # ignore_columns: [churn_score] # Portrait columns that no model may read.
  # interaction_weights: {party: 20, raid_village: -5}

  # docs/recommendations.md
  recommend:
    count: 10
    max_lists: 150000 # The most active players whose lists are stored. 0 is all.
    spread_limit: 2 # For model=spread (docs/in-game.md).
    weeks: 10
    min_joins: 300 # Look further back, up to a year, while those weeks hold fewer joins.
    max_share: 0 # The largest share of players that one guild is offered to. 0 is no cap.
    new_guild_share: 0.2
    # must_match: [faction]
    # guildnet: {steps: 300, batch: 128, rate: 0.001, l2: 0.0001, dropout: 0.2}
    # tags: [{tag: raider, of: player, measure: activity, names: [raid], at_least: 3}, {tag: low, of: player, measure: column, names: [level], top: 0.1, ascending: true}]

runs:
  keep: 30 # Stored runs on each server. 0 keeps all.
  # memory_mb: 8000 # For the runs of one process together. Left out, half the machine's.
  borrow: true # A young server's models learn from the other servers.
  # borrow_from: [eu1, eu2] # Left out, any of them.

# The quit risk at which the brief lists a member as at risk (docs/brief.md).
# Left out, it is 0.1, or twice the members' mean if that is more.
# brief: {risk_threshold: 0.2}

# Who is told of new incidents, players at risk and runs (docs/webhooks.md).
webhooks:
  # - name: crm
  #   url: https://crm.example.com/guildgraph
  #   secret_env: CRM_WEBHOOK_SECRET # Or secret.
  #   events: [player.at_risk, incident.new]
  #   attempts: 12
  #   timeout: 10s
  # - name: community
  #   format: slack # Or discord, or json.
  #   url_env: SLACK_WEBHOOK_URL
  #   secret: whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY= # Chat needs none.
  #   servers: [eu1]
  #   min_loss: 0.5

# Tables that follow each published run (docs/commands.md).
exports:
  # - name: warehouse
  #   table: players
  #   out: s3://scores/{server}/players.parquet # Or a file, or a database's URL.
  #   format: parquet
  #   servers: [eu1]
  #   stage: playing
  #   where: ["quit_risk>0.1"]
  #   embeddings: false
  # - name: crm
  #   table: guilds
  #   out_env: CRM_DATABASE_URL # A variable that holds the address.

# When `serve`, or the workers, run the servers that have new logs (docs/operations.md).
# schedule: {every: 24h, offset: 4h}

# For sync --watch kafka://HOST:PORT/TOPIC (docs/kafka.md).
kafka:
  # tls: false # By default it is on, unless every broker is on loopback.
  # group: guildgraph.default
  # user: guildgraph
  # password: change-me # Better in GUILDGRAPH_KAFKA_PASSWORD.
  # mechanism: scram-sha-512
  # ca_file: ca.pem
  # cert_file: client.pem
  # key_file: client.key
  # server_name: kafka.internal

temporal:
  namespace: default
  task_queue: guildgraph
  tls: false
  # address: temporal.example.com:7233
  # api_key: change-me # Better in GUILDGRAPH_TEMPORAL_API_KEY.
  # heartbeat: 10s
  # cert_file: client.pem # A client certificate, with its key_file.
  # key_file: client.key
  # ca_file: ca.pem # In place of the system's authorities.
  # server_name: temporal.internal # If Temporal's certificate is not for the host in address.

# docs/api.md
serve:
  idle_timeout_seconds: 120
  # key_file: /run/secrets/api-key # An admin key of your own.
  listen: 127.0.0.1:8080
  allow_unauthenticated: false
  max_body_bytes: 1048576
  max_log_bytes: 67108864
  rate_limit: 0 # Requests a second for each key. 0 is no limit.
  timeout_seconds: 30
  sync_timeout_seconds: 600
  log_requests: true
  log_format: json
  rejection_days: 14 # How long a guild that rejected a player leaves their list (docs/in-game.md).
  # templates: /etc/guildgraph/templates
  # servers: [eu1, eu2]
  # allowed_hosts: [scores.internal]
  # tls_cert: cert.pem
  # tls_key: key.pem

# docs/experiments.md
experiments:
  # - name: ranker-vs-level
  #   servers: [eu1]
  #   stopped: false
  #   arms: [{name: control, model: level}, {name: ranker, weight: 3}]
