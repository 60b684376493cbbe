UNWIND $ids AS id
MATCH (n:Guild {server: $server, id: id}) USING INDEX SEEK n:Guild(server, id)
DETACH DELETE n
