UNWIND $ids AS id
MATCH (n:Player {server: $server, id: id}) USING INDEX SEEK n:Player(server, id)
DETACH DELETE n
