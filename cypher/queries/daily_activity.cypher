// How many played on each day, and for how long.
// A day of low coverage is an outage of the log, not a quiet day. What the logs cannot tell is null.
// Where play is known from dumps that are days apart, players counts all who played in the play_days up to that day.
// $day (date): The last day to list.
// $days (integer = 28): How many days to list.
MATCH (d:Day {server: $server}) USING INDEX SEEK d:Day(server, date)
WHERE d.date <= date($day)
WITH min(d.date) AS first
UNWIND range(0, CASE WHEN first IS NULL THEN 0 ELSE duration.inDays(first, date($day)).days + 1 END - 1) AS back
WITH date($day) - duration({days: back}) AS day WHERE back < $days
OPTIONAL MATCH (d:Day {server: $server, date: day}) USING INDEX SEEK d:Day(server, date)
CALL (d) {
  MATCH (d)<-[played:ACTIVE_ON]-()
  RETURN count(played) AS players, sum(played.minutes) / 60.0 AS hours
}
// A graph that another program wrote has no play_days.
WITH day, d, players, hours, CASE WHEN d IS NULL THEN 0 ELSE coalesce(d.play_days, 1) END AS play_days
RETURN day, CASE WHEN d IS NULL THEN 0.0 ELSE d.coverage END AS coverage,
  CASE WHEN play_days > 0 THEN players END AS players, CASE WHEN hours > 0 THEN hours END AS hours, play_days
ORDER BY day
