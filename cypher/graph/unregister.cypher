// Deletes the last of guildgraph's own nodes for a server whose graph another program writes, but the blob named $keep.
CALL () {
  MATCH (n:_Blob {server: $server}) WHERE n.name IS NOT NULL AND n.name <> coalesce($keep, '') RETURN n
  UNION ALL
  MATCH (n:_Chunk {server: $server}) WHERE n.id IS NOT NULL AND $keep IS NULL RETURN n
  UNION ALL
  MATCH (n:_State {server: $server}) RETURN n
  UNION ALL
  MATCH (n:Server {server: $server, _filled: true}) WHERE size(keys(n)) = 2 AND NOT (n)--() RETURN n
}
DETACH DELETE n
