// The chunks that their blob does not list.
MATCH (c:_Chunk {server: $server}) USING INDEX SEEK c:_Chunk(server, id)
WHERE c.id IS NOT NULL
OPTIONAL MATCH (b:_Blob {server: $server, name: c.blob}) USING INDEX SEEK b:_Blob(server, name)
WITH c, b
WHERE NOT c.id IN coalesce(b.chunks, [])
RETURN c.id AS name, c.bytes AS bytes
