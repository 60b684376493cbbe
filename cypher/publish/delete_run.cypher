MATCH (r:Run {server: $server, id: $run})
DETACH DELETE r
