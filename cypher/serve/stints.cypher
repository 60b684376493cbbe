// Some players' stints, oldest first.
UNWIND $ids AS id
MATCH (p:Player {server: $server, id: id})-[m:MEMBER_OF]->(g) USING INDEX SEEK p:Player(server, id)
RETURN id, m{
  .joined, .known_at, .reason, .damage_caused, guild: g.id, rank: toStringOrNull(m.rank), next_guild: toStringOrNull(m.next_guild),
  since: coalesce(m.since, m.since_day), until: coalesce(m.until, m.until_day)
} AS stint
ORDER BY m.since, m.until
