// Each of a server's guilds as it is now, with its portrait as pairs.
MATCH (g:Guild {server: $server}) USING INDEX SEEK g:Guild(server, id)
WHERE g.id IS NOT NULL
RETURN g.id, toIntegerOrNull(g.size) AS size,
  [k IN keys(g) WHERE k STARTS WITH 'attr_' OR k IN ['name', 'type', 'level', 'capacity', 'open', 'min_level', 'classes'] |
    [k, g[k]]] AS portrait, g.former_ids, g.former_names, toStringOrNull(g.merged_into) AS merged_into
