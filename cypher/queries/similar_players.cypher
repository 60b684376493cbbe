// The players nearest to one, by the cosine of their embeddings.
// Needs a run.
// $player (player): The player.
// $limit (integer = 20): The most rows.
MATCH (p:Player {server: $server, id: $player}) USING INDEX SEEK p:Player(server, id)
WHERE any(x IN p.embedding WHERE x <> 0)
MATCH (other:Scored {server: $server}) USING INDEX SEEK other:Scored(server)
WHERE other <> p AND size(other.embedding) = size(p.embedding) AND any(x IN other.embedding WHERE x <> 0)
// Neo4j scales the cosine to lie between 0 and 1.
RETURN other.id AS player, other.name AS name, other.guild AS guild,
  2 * vector.similarity.cosine(p.embedding, other.embedding) - 1 AS similarity
ORDER BY similarity DESC, player LIMIT $limit
