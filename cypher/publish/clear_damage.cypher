// Removes the last run's damage from the next $limit stints.
MATCH (p:Player {server: $server})-[m:MEMBER_OF]->() USING INDEX SEEK p:Player(server, id)
WHERE p.id >= $from AND m.damage_caused IS NOT NULL
WITH p, m ORDER BY p.server, p.id LIMIT $limit
REMOVE m.damage_caused
RETURN count(*) AS changed, max(p.id) AS last
