// The ids and names of a server's players.
MATCH (p:Player {server: $server}) USING INDEX SEEK p:Player(server, id)
WHERE p.id IS NOT NULL
RETURN p.id AS id, toStringOrNull(p.name) AS name
