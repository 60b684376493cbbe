// The quits that most others followed.
// Damage is the blame that a quit has collected. It shows who left first, not who caused it. Needs a run.
// $limit (integer = 50): The most rows.
MATCH (g:Guild {server: $server}) USING INDEX SEEK g:Guild(server, id)
WHERE g.id IS NOT NULL
MATCH (g)<-[m:MEMBER_OF]-(p)
WHERE m.damage_caused > 0
RETURN p.id AS player, p.name AS name, g.id AS guild, m.until AS at, m.reason AS reason, m.damage_caused AS damage_caused
ORDER BY damage_caused DESC, at, player LIMIT $limit
