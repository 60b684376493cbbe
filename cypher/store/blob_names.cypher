MATCH (b:_Blob {server: $server}) USING INDEX SEEK b:_Blob(server, name)
WHERE b.name STARTS WITH $prefix
RETURN b.name AS name
