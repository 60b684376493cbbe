// How closely knit a guild is: closed over connected triplets of its members.
// With the defaults it equals the guild's clustering in a run. It is null for a day whose play has been pruned.
// $guild (guild): The guild.
// $day (date): The last day to count.
// $days (integer = 28): How many days to count.
// $hostile (list = attack,attacked,block,blocked,gank,ganked,hostile,ignore,ignored,kill,killed,mute,muted,pk,plunder,report,reported,siege,steal,war): Words that make a kind of interaction hostile.
MATCH (g:Guild {server: $server, id: $guild}) USING INDEX SEEK g:Guild(server, id)
MATCH (g)<-[m:MEMBER_OF]-(p)
WHERE m.since_day <= date($day) AND (m.until_day IS NULL OR m.until_day > date($day))
WITH collect(p) AS members, date($day) - duration({days: $days}) AS before
// rows[i][j] is 1 if members[i] and members[j] are friends, and otherwise 0.
WITH members, COLLECT {
  UNWIND members AS p
  CALL (p, members, before) {
    CALL (p, members, before) {
      UNWIND range(0, size(members) - 1) AS j
      RETURN members[j] AS other, j
      UNION ALL
      MATCH (p)-[r:PLAYED_WITH|INTERACTED]-(other)
      WHERE other <> p AND before < r.day <= date($day)
        AND (r:PLAYED_WITH OR r.weight >= 0 AND none(word IN split(toLower(r.kind), ['_', '-', ' ']) WHERE word IN $hostile))
      RETURN DISTINCT other, null AS j
    }
    WITH other, max(j) AS j, count(*) - 1 AS friends
    WHERE j IS NOT NULL
    WITH friends ORDER BY j
    RETURN collect(friends) AS row
  }
  RETURN row
} AS rows
WITH members, rows, [row IN rows | reduce(degree = 0, friends IN row | degree + friends)] AS degrees
CALL (rows, degrees) {
  UNWIND range(0, size(rows) - 1) AS i
  UNWIND [j IN range(0, i - 1) WHERE rows[i][j] = 1] AS j
  // The similarity is 1 / (1 + the number of places where two rows differ), and is far quicker than a loop in Cypher.
  WITH i, j, toInteger(round(1 / vector.similarity.euclidean(rows[i], rows[j]) - 1)) AS differing
  // Each friend whom the two share closes one triplet.
  RETURN sum((degrees[i] + degrees[j] - differing) / 2) AS closed
}
WITH members, closed, reduce(pairs = 0, degree IN degrees | pairs + degree * (degree - 1) / 2) AS connected
MATCH (s:Server {server: $server})
WITH members, CASE WHEN date($day) < s.pruned_before THEN [null, null] ELSE [closed, connected] END AS triplets
WITH members, triplets[0] AS closed, triplets[1] AS connected
RETURN $guild AS guild, size(members) AS members, closed, connected,
  CASE WHEN connected = 0 THEN 0.0 ELSE toFloat(closed) / connected END AS clustering
