// Who played with whom in a guild on one day.
// Both were members at the end of that day.
// $guild (guild): The guild.
// $day (date): The day.
MATCH (g:Guild {server: $server, id: $guild}) USING INDEX SEEK g:Guild(server, id)
MATCH (g)<-[m:MEMBER_OF]-(p)
WHERE m.since_day <= date($day) AND (m.until_day IS NULL OR m.until_day > date($day))
WITH collect(p) AS members
UNWIND members AS p
// A tie is stored once, from the smaller id, so following the arrow finds each once.
MATCH (p)-[t:PLAYED_WITH]->(other)
WHERE other IN members AND t.day = date($day)
RETURN p.id AS player, other.id AS friend, t.minutes AS minutes
ORDER BY minutes DESC, player, friend
