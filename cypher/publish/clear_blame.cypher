// Removes the last run's blame and damage.
MATCH (p:Player {server: $server}) USING INDEX SEEK p:Player(server, id)
WHERE p.id IS NOT NULL
CALL (p) {
  MATCH (p)-[f:FOLLOWED]->()
  DELETE f
}
MATCH (p)-[m:MEMBER_OF]->()
WHERE m.damage_caused IS NOT NULL
REMOVE m.damage_caused
