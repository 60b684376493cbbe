// Finds the guild of a saved query: the one named, or else the largest.
MATCH (g:Guild {server: $server}) USING INDEX SEEK g:Guild(server, id)
WHERE g.id STARTS WITH coalesce($id, '') AND g.id = coalesce($id, g.id)
RETURN g.id ORDER BY g.size DESC, g.id LIMIT 1
