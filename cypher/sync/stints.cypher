// Replaces each player's stints. A quit that stays as it was keeps the damage that a run gave it.
UNWIND $players AS row
MATCH (p:Player {server: $server, id: row.id}) USING INDEX SEEK p:Player(server, id)
CALL (p) {
  MATCH (p)-[old:MEMBER_OF]->(g)
  WITH old, {guild: g.id, until: old.until, damage: old.damage_caused} AS quit
  DELETE old
  RETURN collect(quit) AS quits
}
UNWIND row.stints AS stint
MATCH (g:Guild {server: $server, id: stint.guild}) USING INDEX SEEK g:Guild(server, id)
CREATE (p)-[m:MEMBER_OF]->(g)
SET m = stint.properties,
    m.damage_caused = head([q IN quits WHERE q.guild = stint.guild AND q.until = stint.properties.until | q.damage])
