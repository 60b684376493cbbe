// A player's closest friends, and the ties among them all.
// Each row is a pair, with its minutes summed over the days.
// $player (player): The player.
// $day (date): The last day to count.
// $days (integer = 28): How many days to count.
// $friends (integer = 20): How many friends to take.
MATCH (p:Player {server: $server, id: $player}) USING INDEX SEEK p:Player(server, id)
WITH p, date($day) - duration({days: $days}) AS before
MATCH (p)-[t:PLAYED_WITH]-(friend)
WHERE before < t.day <= date($day)
WITH p, before, friend, sum(t.minutes) AS minutes
ORDER BY minutes DESC, friend.id LIMIT $friends
WITH p, before, collect(friend) AS friends
WITH before, friends + p AS circle
UNWIND circle AS a
MATCH (a)-[t:PLAYED_WITH]->(b)
WHERE b IN circle AND before < t.day <= date($day)
RETURN a.id AS player, b.id AS friend, sum(t.minutes) AS minutes, count(t) AS days
ORDER BY minutes DESC, player, friend
