// New players in no guild who are likely to stop playing, each with a guild to suggest.
// New means first seen lately, so in the first weeks of the logs it includes old players. Needs a run.
// $days (integer = 14): How many days before the run's cutoff they may have been first seen.
// $min_risk (number = 0.25): The least lapse risk.
// $stage (stages = playing,occasional): Their stages, with commas between, or all. If the run cannot tell, it lists active players, whose stage is null.
// $held_out (boolean = false): Also those whom a running campaign holds out, and their guildmates. Do not contact them.
// $limit (integer = 50): The most rows.
MATCH (s:Server {server: $server})-[:CURRENT_RUN]->(run) USING INDEX SEEK s:Server(server)
WITH run, COLLECT {
  // Those whom a running campaign holds out, each with their guild.
  MATCH (state:_State {server: $server}), (c:_Campaign {server: $server})
  WHERE c.name IS NOT NULL AND coalesce(state.complete_until, s.complete_until) < c.start + duration({days: c.days})
  MATCH (e:_Enrolment {server: $server, campaign: c.name, held_out: true})
  RETURN e
} AS held
WITH run, [e IN held | e.player] AS control, [e IN held WHERE e.guild <> '' | e.guild] AS control_guilds,
  EXISTS { (p:Scored {server: $server}) WHERE p.stage IS NOT NULL } AS staged
MATCH (p:Scored {server: $server}) USING INDEX SEEK p:Scored(server)
WHERE p.guild IS NULL AND p.transferred_to IS NULL AND p.lapse_risk >= $min_risk AND p.first_seen >= run.cutoff - duration({days: $days})
  AND ($stage IS NULL OR NOT staged OR p.stage IN $stage)
WITH p, (p.id IN control OR coalesce(p.guild IN control_guilds, false)) AS held_out WHERE $held_out OR NOT held_out
RETURN p.id AS player, p.name AS name, p.lapse_risk AS lapse_risk, p.first_seen AS first_seen, p.last_seen AS last_seen,
  COUNT { (p)-[:ACTIVE_ON]->() } AS days_played, p.recommended[0] AS recommended, p.stage AS stage, p.last_played AS last_played, held_out
ORDER BY lapse_risk DESC, player LIMIT $limit
