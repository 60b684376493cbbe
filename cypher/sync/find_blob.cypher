// The servers that hold a blob of some name.
MATCH (s:Server)
MATCH (b:_Blob {server: s.server, name: $name}) USING INDEX SEEK b:_Blob(server, name)
RETURN s.server
