// Takes the scores off the next $limit guilds that the run did not score. $cleared maps each score's name to null.
MATCH (g:Guild {server: $server}) USING INDEX SEEK g:Guild(server, id)
WHERE g.id >= $from AND g.run <> $run
WITH g ORDER BY g.server, g.id LIMIT $limit
SET g += $cleared
REMOVE g.run, g.embedding
RETURN count(*) AS changed, max(g.id) AS last
