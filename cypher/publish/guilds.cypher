// Copies scores onto guilds.
UNWIND $guilds AS row
MATCH (g:Guild {server: $server, id: row.id}) USING INDEX SEEK g:Guild(server, id)
SET g += row.scores, g.run = $run
REMOVE g.embedding
WITH g, row
WHERE row.embedding IS NOT NULL
CALL db.create.setNodeVectorProperty(g, 'embedding', row.embedding)
