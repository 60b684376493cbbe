// Deletes up to $limit of a server's relationships, all of which start at a player.
MATCH (p:Player {server: $server}) USING INDEX SEEK p:Player(server, id)
WHERE p.id IS NOT NULL
MATCH (p)-[r]->()
WITH r LIMIT $limit
DELETE r
