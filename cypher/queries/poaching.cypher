// Which guilds take members from which.
// A move counts if the player left of their own accord and joined the other guild soon after.
// knew_a_member counts the movers who, in the 28 days before they left, played or interacted with someone already in it.
// It is null if a move is on a day whose play has been pruned.
// $guild (guild = null): Only moves into or out of this guild.
// $day (date): The last day on which a move may start.
// $days (integer = 28): How many days to count.
// $within_days (integer = 7): How soon after leaving they must have joined.
// $limit (integer = 50): The most rows.
MATCH (g:Guild {server: $server}) USING INDEX SEEK g:Guild(server, id)
WHERE g.id IS NOT NULL
MATCH (g)<-[m:MEMBER_OF {reason: 'left'}]-(p)
WHERE date($day) - duration({days: $days}) < m.until_day <= date($day)
CALL (p, m) {
  MATCH (p)-[later:MEMBER_OF]->(poacher)
  WHERE later.since >= m.until AND later <> m
  RETURN poacher, later ORDER BY later.since LIMIT 1
}
WITH g, p, m, poacher, later
WHERE poacher <> g AND later.since <= m.until + duration({days: $within_days}) AND ($guild IS NULL OR $guild IN [g.id, poacher.id])
WITH g, poacher, m, EXISTS {
  MATCH (p)-[t:PLAYED_WITH|INTERACTED]-(friend)
  WHERE m.until_day - duration({days: 28}) <= t.day < m.until_day
  WITH DISTINCT friend, poacher, m
  MATCH (friend)-[theirs:MEMBER_OF]->(poacher)
  WHERE theirs.since < m.until AND (theirs.until IS NULL OR theirs.until > m.until)
} AS knew
WITH g, poacher, count(*) AS moves, count(CASE WHEN knew THEN 1 END) AS knew_a_member, max(m.until_day) AS last_move, min(m.until_day) AS first_move
MATCH (s:Server {server: $server})
RETURN poacher.id AS poacher, poacher.name AS poacher_name, g.id AS from_guild, g.name AS from_name, moves,
  toFloat(moves) / COUNT { (g)<-[q:MEMBER_OF {reason: 'left'}]-() WHERE date($day) - duration({days: $days}) < q.until_day <= date($day) } AS share_of_quits,
    CASE WHEN first_move <= s.pruned_before THEN null ELSE knew_a_member END AS knew_a_member, last_move
ORDER BY moves DESC, share_of_quits DESC, poacher, from_guild LIMIT $limit
