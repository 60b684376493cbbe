// The blame for each quit from a guild, worked out from stints and ties.
// One unit is shared among the friends who quit earlier, in proportion to exp(-alpha * days between).
// With the defaults it equals the FOLLOWED relationships of a run. Blame is null for a quit whose days have been pruned.
// $guild (guild): The guild.
// $window_days (integer = 15): How long before a quit a friend's may be.
// $alpha (number = 1): How quickly, per day, an earlier quit's share falls.
// $hostile (list = attack,attacked,block,blocked,gank,ganked,hostile,ignore,ignored,kill,killed,mute,muted,pk,plunder,report,reported,siege,steal,war): Words that make a kind of interaction hostile.
MATCH (s:Server {server: $server}) USING INDEX SEEK s:Server(server)
MATCH (g:Guild {server: $server, id: $guild})<-[m:MEMBER_OF {reason: 'left'}]-(p) USING INDEX SEEK g:Guild(server, id)
WHERE m.until_day <= s.pruned_before
RETURN p.id AS player, m.until AS at, null AS followed, null AS blame
ORDER BY at, player
UNION ALL
MATCH (s:Server {server: $server}) USING INDEX SEEK s:Server(server)
MATCH (g:Guild {server: $server, id: $guild}) USING INDEX SEEK g:Guild(server, id)
MATCH (g)<-[m:MEMBER_OF]-(p)
WHERE m.reason IN ['left', 'kicked', 'disbanded']
WITH s, collect({player: p, at: m.until, day: m.until_day, reason: m.reason}) AS quits
// Only one who left by choice follows anyone, but a kicked friend can be followed.
UNWIND [q IN quits WHERE q.reason = 'left' AND NOT coalesce(q.day <= s.pruned_before, false)] AS quit
WITH s, quit, quit.player AS p, quit.at - duration({days: $window_days}) AS from, quits
WITH s, quit, p, [q IN quits WHERE from <= q.at < quit.at AND q.player <> p] AS candidates
WHERE size(candidates) > 0
// Their friends before the day of the quit, by the server's own calendar.
CALL (s, quit, p) {
  MATCH (p)-[r:PLAYED_WITH|INTERACTED|FRIEND_OF]-(friend)
  WHERE CASE type(r)
    WHEN 'PLAYED_WITH' THEN r.day < quit.day
    WHEN 'INTERACTED' THEN r.day < quit.day AND r.weight >= 0 AND none(word IN split(toLower(r.kind), ['_', '-', ' ']) WHERE word IN $hostile)
    ELSE r.since IS NULL OR r.since < datetime({date: quit.day, hour: s.day_start_hour, timezone: s.time_zone})
  END
  RETURN collect(DISTINCT friend) AS friends
}
UNWIND [q IN candidates WHERE q.player IN friends] AS earlier
WITH quit, p, earlier.player AS friend, (quit.at.epochMillis - earlier.at.epochMillis) / 86400000.0 AS gap
WITH p, quit.at AS at, collect({friend: friend.id, gap: gap}) AS leaders, min(gap) AS nearest
// Measured from the nearest, so that a steep alpha cannot round every term to 0.
WITH p, at, [l IN leaders | {friend: l.friend, weight: exp(-$alpha * (l.gap - nearest))}] AS leaders
WITH p, at, leaders, reduce(total = 0.0, l IN leaders | total + l.weight) AS total
UNWIND leaders AS leader
RETURN p.id AS player, at, leader.friend AS followed, sum(leader.weight / total) AS blame
ORDER BY at, player, blame DESC, followed
