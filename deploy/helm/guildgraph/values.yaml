# docs/deploy.md explains these.

# The image that you built from the Dockerfile, with its tag.
image: ""
imagePullSecrets: []

neo4j:
  uri: ""
  user: neo4j
  database: ""

# A Secret with the entries neo4j-password and api-key. The key is an admin's, of 32 characters or more.
secret: guildgraph

# The content of guildgraph.yaml, for every pod.
settings: {}

# For the variables that the settings name, and for cloud credentials.
env: []
envFrom: []
serviceAccountName: ""

# The resources fit one server of 100,000 players. See docs/sizing.md.
service:
  replicas: 1
  port: 8080
  resources:
    requests: {cpu: "1", memory: 2Gi}
    limits: {memory: 3Gi}

job:
  enabled: true
  schedule: "0 4 * * *"
  timeZone: Etc/UTC
  # The entries of settings.sources to sync before the runs, in order.
  sources: []
  deadlineSeconds: 21600
  resources:
    requests: {cpu: "2", memory: 3Gi}
    limits: {memory: 4Gi}

# With workers, which need settings.temporal.address, the job hands them its runs.
workers:
  replicas: 0
  resources:
    requests: {cpu: "2", memory: 3Gi}
    limits: {memory: 4Gi}
