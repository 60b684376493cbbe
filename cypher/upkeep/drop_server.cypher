// Deletes the last of a server.
CALL () {
  MATCH (n:_Blob {server: $server}) WHERE n.name IS NOT NULL RETURN n
  UNION ALL
  MATCH (n:_State {server: $server}) RETURN n
  UNION ALL
  MATCH (n:Server {server: $server}) RETURN n
}
DETACH DELETE n
