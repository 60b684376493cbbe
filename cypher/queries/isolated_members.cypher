// Members who play, but never with their guild.
// $guild (guild): The guild.
// $day (date): The last day to count.
// $days (integer = 14): How many days to count.
MATCH (g:Guild {server: $server, id: $guild}) USING INDEX SEEK g:Guild(server, id)
MATCH (g)<-[m:MEMBER_OF]-(p)
WHERE m.until IS NULL
WITH DISTINCT p, date($day) - duration({days: $days}) AS before
WHERE NOT EXISTS { (p)-[t:PLAYED_WITH]-(mate) WHERE before < t.day <= date($day) AND mate.guild = $guild }
MATCH (p)-[played:ACTIVE_ON]->(d)
WHERE before < d.date <= date($day) AND played.minutes > 0
RETURN p.id AS player, p.name AS name, count(d) AS days, sum(played.minutes) AS minutes, p.quit_risk AS quit_risk
ORDER BY minutes DESC, player
