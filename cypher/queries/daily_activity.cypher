// How many played on each day, and for how long.
// A day of low coverage is an outage of the log, not a quiet day.
// $day (date): The last day to list.
// $days (integer = 28): How many days to list.
MATCH (d:Day {server: $server}) USING INDEX SEEK d:Day(server, date)
WHERE date($day) - duration({days: $days}) < d.date <= date($day)
CALL (d) {
  MATCH (d)<-[played:ACTIVE_ON]-()
  RETURN count(played) AS players, sum(played.minutes) / 60.0 AS hours
}
RETURN d.date AS day, d.coverage AS coverage, players, hours
ORDER BY day
