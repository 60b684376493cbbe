// Of those who joined a guild in each week, the share still in it later.
// Weeks start on Monday. A share counts only the joins that are old enough to tell, and is null if none is.
// A stint that ended in a guild merge or a server transfer counts only up to its end.
// $guild (guild = null): Only joins of this guild.
// $day (date): The last day to count.
MATCH (s:Server {server: $server}) USING INDEX SEEK s:Server(server)
WITH CASE WHEN date(s.complete_until - duration({seconds: 1})) < date($day) THEN date(s.complete_until - duration({seconds: 1})) ELSE date($day) END AS last
MATCH (g:Guild {server: $server}) USING INDEX SEEK g:Guild(server, id)
WHERE g.id IS NOT NULL AND ($guild IS NULL OR g.id = $guild)
MATCH (g)<-[m:MEMBER_OF]-()
WHERE m.joined AND m.since_day <= date($day)
WITH date.truncate('week', m.since_day) AS week,
  [later IN [days IN [7, 14, 28] | m.since_day + duration({days: days})] |
    CASE WHEN later > last THEN null WHEN m.until_day IS NULL OR m.until_day > later THEN 1.0
      WHEN m.reason IN ['merged', 'transferred'] THEN null ELSE 0.0 END] AS stayed
RETURN week, count(*) AS joins, avg(stayed[0]) AS after_7_days, avg(stayed[1]) AS after_14_days, avg(stayed[2]) AS after_28_days
ORDER BY week
