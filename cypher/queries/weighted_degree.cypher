// Each member's weighted degree, worked out from the ties.
// W(t) = (1 - theta) W(t - 1) + theta w(t) unrolls to a sum, in which a day's minutes count
// theta (1 - theta)^age. With the defaults it equals the weighted_degree of a run.
// $guild (guild): The guild.
// $day (date): The last day to count.
// $theta (number = 0.1): The share of the weight that one day replaces.
// $interaction_minutes (number = 5): What one friendly interaction is worth.
// $hostile (list = attack,attacked,block,blocked,gank,ganked,hostile,ignore,ignored,kill,killed,mute,muted,pk,plunder,report,reported,siege,steal,war): Words that make a kind of interaction hostile.
MATCH (g:Guild {server: $server, id: $guild}) USING INDEX SEEK g:Guild(server, id)
MATCH (g)<-[m:MEMBER_OF]-(p)
WHERE m.since_day <= date($day) AND (m.until_day IS NULL OR m.until_day > date($day))
CALL (p) {
  MATCH (p)-[r:PLAYED_WITH|INTERACTED]-(other)
  WHERE r.day <= date($day) AND other <> p
    AND (r:PLAYED_WITH OR r.weight >= 0 AND none(word IN split(toLower(r.kind), ['_', '-', ' ']) WHERE word IN $hostile))
  WITH r.day AS day, sum(coalesce(r.minutes, r.weight * $interaction_minutes)) AS minutes
  RETURN toFloat(sum(minutes * $theta * (1 - $theta) ^ duration.inDays(day, date($day)).days)) AS weighted_degree
}
RETURN p.id AS player, p.name AS name, weighted_degree
ORDER BY weighted_degree DESC, player
