UNWIND $ids AS id
MATCH (p:Player {server: $server, id: id})-[f:FRIEND_OF]->() USING INDEX SEEK p:Player(server, id)
DELETE f
