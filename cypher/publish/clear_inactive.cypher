// Takes earlier runs' recommendations off the next $limit players who are not active.
MATCH (p:Player {server: $server}) USING INDEX SEEK p:Player(server, id)
WHERE p.id >= $from AND p.run <> $run
WITH p ORDER BY p.server, p.id LIMIT $limit
REMOVE p.recommended, p.run
RETURN count(*) AS changed, max(p.id) AS last
