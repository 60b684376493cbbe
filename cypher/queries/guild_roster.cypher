// A guild's members at the end of a day.
// A stint holds from since_day up to, but not including, until_day.
// $guild (guild): The guild.
// $day (date): The day.
MATCH (g:Guild {server: $server, id: $guild}) USING INDEX SEEK g:Guild(server, id)
MATCH (g)<-[m:MEMBER_OF]-(p)
WHERE m.since_day <= date($day) AND (m.until_day IS NULL OR m.until_day > date($day))
RETURN p.id AS player, p.name AS name, m.rank AS rank, m.since AS since, m.until AS until
ORDER BY since, player
