// Guilds by their risk of collapse, with their recent joins and quits.
// Scores need a run.
// $day (date): The last day to count.
// $days (integer = 28): How many days to count.
// $min_size (integer = 5): The fewest members.
// $limit (integer = 50): The most rows.
MATCH (g:Guild {server: $server}) USING INDEX SEEK g:Guild(server, id)
WHERE g.id IS NOT NULL AND g.size >= $min_size
WITH g, date($day) - duration({days: $days}) AS before
RETURN g.id AS guild, g.name AS name, g.size AS size, g.active_members AS active_members,
  COUNT { (g)<-[m:MEMBER_OF]-() WHERE m.joined AND before < m.since_day <= date($day) } AS joins,
  COUNT { (g)<-[m:MEMBER_OF]-() WHERE m.reason = 'left' AND before < m.until_day <= date($day) } AS quits,
  g.expected_quits AS expected_quits, g.collapse_risk AS collapse_risk
ORDER BY coalesce(collapse_risk, -1) DESC, quits DESC, guild LIMIT $limit
