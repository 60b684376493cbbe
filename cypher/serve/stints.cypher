// Some players' stints, oldest first.
UNWIND $ids AS id
MATCH (p:Player {server: $server, id: id})-[m:MEMBER_OF]->(g) USING INDEX SEEK p:Player(server, id)
RETURN id, g.id AS guild, properties(m) AS stint
ORDER BY m.since, m.until
