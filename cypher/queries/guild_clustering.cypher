// How closely knit a guild is: closed over connected triplets of its members.
// With the defaults it equals the guild's clustering in a run.
// $guild (guild): The guild.
// $day (date): The last day to count.
// $days (integer = 28): How many days to count.
// $hostile (list = attack,attacked,block,blocked,gank,ganked,hostile,ignore,ignored,kill,killed,mute,muted,pk,plunder,report,reported,siege,steal,war): Words that make a kind of interaction hostile.
MATCH (g:Guild {server: $server, id: $guild}) USING INDEX SEEK g:Guild(server, id)
MATCH (g)<-[m:MEMBER_OF]-(p)
WHERE m.since_day <= date($day) AND (m.until_day IS NULL OR m.until_day > date($day))
WITH collect(p) AS members, date($day) - duration({days: $days}) AS before
// circles[i] lists the friends of members[i] within the guild.
WITH members, COLLECT {
  UNWIND members AS p
  RETURN COLLECT {
    MATCH (p)-[r:PLAYED_WITH|INTERACTED]-(friend)
    WHERE friend IN members AND friend <> p AND before < r.day <= date($day)
      AND (r:PLAYED_WITH OR r.weight >= 0 AND none(word IN split(toLower(r.kind), ['_', '-', ' ']) WHERE word IN $hostile))
    RETURN DISTINCT friend
  }
} AS circles
CALL (members, circles) {
  UNWIND circles AS circle
  UNWIND [i IN range(0, size(members) - 1) WHERE members[i] IN circle] AS i
  // Each pair around a centre is met from both of its ends.
  RETURN sum(size([other IN circles[i] WHERE other IN circle])) / 2 AS closed, sum(size(circle) - 1) / 2 AS connected
}
RETURN $guild AS guild, size(members) AS members, closed, connected,
  CASE WHEN connected = 0 THEN 0.0 ELSE toFloat(closed) / connected END AS clustering
