// The $strongest bonds, since $from, of each player in $ids: with anyone, or if $closed with each other.
UNWIND $ids AS id
MATCH (p:Player {server: $server, id: id}) USING INDEX SEEK p:Player(server, id)
CALL (p) {
  MATCH (p)-[r:PLAYED_WITH|INTERACTED|FRIEND_OF]-(q)
  WHERE r.day >= $from OR r:FRIEND_OF AND r.until IS NULL
  WITH q, sum(coalesce(r.minutes, 0.0)) AS minutes, sum(coalesce(r.count, 0)) AS interactions, max(r:FRIEND_OF) AS friends
  WHERE q <> p AND (NOT $closed OR q.id IN $ids)
  RETURN q.id AS other, minutes, interactions, friends
  ORDER BY minutes + interactions DESC, other
  LIMIT $strongest
}
RETURN id, other, minutes, interactions, friends
