// Copies scores onto players. A null score removes its property.
UNWIND $players AS row
MATCH (p:Player {server: $server, id: row.id}) USING INDEX SEEK p:Player(server, id)
SET p:Scored, p += row.scores, p.run = $run
REMOVE p.embedding
WITH p, row
WHERE row.embedding IS NOT NULL
// The procedure stores 32-bit floats, half of what SET would.
CALL db.create.setNodeVectorProperty(p, 'embedding', row.embedding)
