// Removes the next $limit of the last run's FOLLOWED relationships.
MATCH (p:Player {server: $server})-[f:FOLLOWED]->() USING INDEX SEEK p:Player(server, id)
WHERE p.id >= $from
WITH p, f ORDER BY p.server, p.id LIMIT $limit
DELETE f
RETURN count(*) AS changed, max(p.id) AS last
