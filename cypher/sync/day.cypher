// Creates a day and who was active on it.
CREATE (d:Day {server: $server, date: $day, coverage: $coverage})
WITH d
UNWIND range(0, size($ids) - 1) AS i
MATCH (p:Player {server: $server, id: $ids[i]}) USING INDEX SEEK p:Player(server, id)
CREATE (p)-[:ACTIVE_ON {minutes: $minutes[i]}]->(d)
