// Deletes what is left of a server: its own nodes, and its blobs but the one named $keep.
CALL () {
  MATCH (n:_Blob {server: $server}) WHERE n.name IS NOT NULL AND n.name <> coalesce($keep, '') RETURN n
  UNION ALL
  MATCH (n:_Chunk {server: $server}) WHERE n.id IS NOT NULL AND $keep IS NULL RETURN n
  UNION ALL
  MATCH (n:_State {server: $server}) RETURN n
  UNION ALL
  MATCH (n:Server {server: $server}) RETURN n
}
DETACH DELETE n
