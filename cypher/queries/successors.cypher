// Who could take over a guild whose leader has gone.
// They are its members who played in the last week, by how many guildmates they have played or dealt with, then by days of play and by time in the guild.
// $guild (guild): The guild.
// $day (date): The last day to count.
// $days (integer = 28): How many days to count.
// $limit (integer = 5): The most rows.
MATCH (g:Guild {server: $server, id: $guild}) USING INDEX SEEK g:Guild(server, id)
MATCH (g)<-[m:MEMBER_OF]-(p)
WHERE m.since_day <= date($day) AND (m.until_day IS NULL OR m.until_day > date($day))
WITH collect(m) AS stints, collect(p) AS members, date($day) - duration({days: $days}) AS before
UNWIND stints AS m
WITH m, startNode(m) AS p, members, before
WITH m, p, members, before, COLLECT { MATCH (p)-[:ACTIVE_ON]->(d) WHERE before < d.date <= date($day) RETURN d.date } AS played
WHERE any(day IN played WHERE day > date($day) - duration({days: 7}))
RETURN p.id AS player, p.name AS name, m.rank AS rank,
  COUNT { MATCH (p)-[t:PLAYED_WITH|INTERACTED]-(mate) WHERE before < t.day <= date($day) AND mate IN members RETURN DISTINCT mate } AS guildmates,
  size(played) AS days_played, m.since_day AS since
ORDER BY guildmates DESC, days_played DESC, since, player LIMIT $limit
