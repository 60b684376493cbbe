// Members who play, but never with their guild.
// Members are those at the end of the day. quit_risk is the current run's, and null unless it is about their present stint in this guild.
// $guild (guild): The guild.
// $day (date): The last day to count.
// $days (integer = 14): How many days to count.
// $held_out (boolean = false): Also those whom a running campaign holds out. Do not contact them.
MATCH (s:Server {server: $server}) USING INDEX SEEK s:Server(server)
OPTIONAL MATCH (s)-[:CURRENT_RUN]->(run)
WITH run, COLLECT {
  // Those whom a running campaign holds out.
  MATCH (state:_State {server: $server}), (c:_Campaign {server: $server})
  WHERE c.name IS NOT NULL AND coalesce(state.complete_until, s.complete_until) < c.start + duration({days: c.days})
  MATCH (e:_Enrolment {server: $server, campaign: c.name, held_out: true})
  RETURN e.player
} AS control
MATCH (g:Guild {server: $server, id: $guild}) USING INDEX SEEK g:Guild(server, id)
MATCH (g)<-[m:MEMBER_OF]-(p)
WHERE m.since_day <= date($day) AND (m.until_day IS NULL OR m.until_day > date($day))
// Scores that the first release wrote do not name their guild, so the stint has to span the cutoff.
WITH p, control, m.until IS NULL AND coalesce(p.guild_at_cutoff = g.id, m.since < run.cutoff) AS scored_here
WITH control, collect(p) AS members, collect(CASE WHEN scored_here THEN p END) AS scored, date($day) - duration({days: $days}) AS before
UNWIND members AS p
WITH p, control, members, before, CASE WHEN p IN scored THEN p.quit_risk END AS quit_risk
WHERE ($held_out OR NOT p.id IN control) AND NOT EXISTS { (p)-[t:PLAYED_WITH]-(mate) WHERE before < t.day <= date($day) AND mate IN members }
MATCH (p)-[played:ACTIVE_ON]->(d)
WHERE before < d.date <= date($day) AND played.minutes > 0
WITH p, quit_risk, control, count(d) AS days, sum(played.minutes) AS minutes
RETURN p.id AS player, p.name AS name, days, minutes, quit_risk,
  p.id IN control AS held_out
ORDER BY minutes DESC, player
