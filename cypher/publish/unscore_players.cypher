// Takes the scores off the next $limit players whom the run did not score. $cleared maps each score's name to null.
MATCH (p:Player {server: $server}) USING INDEX SEEK p:Player(server, id)
WHERE p.id >= $from AND p:Scored AND p.run <> $run
WITH p ORDER BY p.server, p.id LIMIT $limit
SET p += $cleared
REMOVE p:Scored, p.run, p.embedding
RETURN count(*) AS changed, max(p.id) AS last
