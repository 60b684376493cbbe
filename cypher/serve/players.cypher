// Where each of a server's players is now, with their portrait as pairs.
MATCH (p:Player {server: $server}) USING INDEX SEEK p:Player(server, id)
WHERE p.id IS NOT NULL
RETURN p.id, toStringOrNull(p.guild) AS guild, p.first_seen, p.last_seen, p.last_played,
  [k IN keys(p) WHERE k STARTS WITH 'attr_' OR k IN ['name', 'level', 'class', 'race'] | [k, p[k]]] AS portrait,
  toStringOrNull(p.account) AS account, toFloatOrNull(p.spend) AS spend, p.former_ids, p.former_names,
  toStringOrNull(p.transferred_to) AS transferred_to
