// Each player's ties and interactions up to $day, as lists for each other player and kind. A tie has no kind.
UNWIND $ids AS id
MATCH (p:Player {server: $server, id: id}) USING INDEX SEEK p:Player(server, id)
CALL (p) {
  MATCH (p)-[t:PLAYED_WITH]-(q)
  WITH q, t.day AS day, coalesce(t.minutes, 0) AS minutes
  WHERE day <= $day
  RETURN q, null AS kind, collect(day) AS days, collect(toFloat(minutes)) AS amounts
  UNION ALL
  MATCH (p)-[t:INTERACTED]-(q)
  WHERE t.day <= $day
  RETURN q, coalesce(t.kind, '') AS kind, collect(t.day) AS days, collect(toFloat(coalesce(t.weight, t.count, 1))) AS amounts
}
RETURN id, collect({other: q.id, kind: kind, days: days, amounts: amounts}) AS contacts
