// The entries in the friend list between some players.
UNWIND $ids AS id
MATCH (p:Player {server: $server, id: id})-[f:FRIEND_OF]->(q) USING INDEX SEEK p:Player(server, id)
WHERE q.id IN $ids
RETURN id, q.id AS other, f.since
