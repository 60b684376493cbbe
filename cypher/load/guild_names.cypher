// The ids and names of a server's guilds.
MATCH (g:Guild {server: $server}) USING INDEX SEEK g:Guild(server, id)
WHERE g.id IS NOT NULL
RETURN g.id AS id, toStringOrNull(g.name) AS name
