// The first day from $from to $day on which each pair of some players met, for each kind. A tie has no kind.
UNWIND $ids AS id
MATCH (p:Player {server: $server, id: id}) USING INDEX SEEK p:Player(server, id)
CALL (p) {
  MATCH (p)-[t:PLAYED_WITH]->(q)
  WITH q, t.day AS day
  WHERE $from <= day <= $day
  RETURN q, null AS kind, min(day) AS first
  UNION ALL
  MATCH (p)-[t:INTERACTED]->(q)
  WHERE $from <= t.day <= $day AND coalesce(t.weight, 0) >= 0
  RETURN q, coalesce(t.kind, '') AS kind, min(t.day) AS first
}
WITH id, q.id AS other, kind, first
WHERE other IN $ids
RETURN id, collect({other: other, kind: kind, days: [first]}) AS contacts
