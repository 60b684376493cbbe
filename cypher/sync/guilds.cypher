// Creates or updates guilds. Portrait columns that are no longer given are removed.
UNWIND $guilds AS row
MERGE (g:Guild {server: $server, id: row.id})
FOREACH (column IN [k IN keys(g) WHERE row[k] IS NULL AND
    (k STARTS WITH 'attr_' OR k IN ['name', 'type', 'level', 'capacity', 'open', 'min_level', 'classes'])] |
  REMOVE g[column])
SET g += row
