apiVersion: v2
name: guildgraph
description: The guildgraph service, its daily job and optional workers, on a Neo4j of your own.
type: application
version: 0.1.0
kubeVersion: ">=1.27.0-0"
