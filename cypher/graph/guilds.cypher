// A server's guilds, in the shape of graph/players.
MATCH (g:Guild)
WHERE g.server = $server
RETURN g.id, [k IN $columns WHERE g[k] IS NOT NULL | [k, g[k]]] AS portrait, false AS transferred, elementId(g) AS element
