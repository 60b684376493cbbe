// Well-connected players who are likely to stop playing.
// Someone who stops playing never shows as a quit. Needs a run.
// $min_risk (number = 0.1): The least lapse risk.
// $stage (stages = playing): Their stages, with commas between, or all. If the run cannot tell, it lists active players, whose stage is null.
// $held_out (boolean = false): Also those whom a running campaign holds out, and their guildmates. Do not contact them.
// $limit (integer = 50): The most rows.
MATCH (s:Server {server: $server}) USING INDEX SEEK s:Server(server)
WITH COLLECT {
  // Those whom a running campaign holds out, each with their guild.
  MATCH (state:_State {server: $server}), (c:_Campaign {server: $server})
  WHERE c.name IS NOT NULL AND coalesce(state.complete_until, s.complete_until) < c.start + duration({days: c.days})
  MATCH (e:_Enrolment {server: $server, campaign: c.name, held_out: true})
  RETURN e
} AS held
WITH [e IN held | e.player] AS control, [e IN held WHERE e.guild <> '' | e.guild] AS control_guilds,
  EXISTS { (p:Scored {server: $server}) WHERE p.stage IS NOT NULL } AS staged
MATCH (p:Scored {server: $server}) USING INDEX SEEK p:Scored(server)
WHERE p.lapse_risk >= $min_risk AND p.transferred_to IS NULL AND ($stage IS NULL OR NOT staged OR p.stage IN $stage)
WITH p, (p.id IN control OR coalesce(p.guild IN control_guilds, false)) AS held_out WHERE $held_out OR NOT held_out
RETURN p.id AS player, p.name AS name, p.guild AS guild, p.lapse_risk AS lapse_risk,
  p.weighted_degree AS weighted_degree, p.last_seen AS last_seen,
  held_out, p.stage AS stage, p.last_played AS last_played
ORDER BY coalesce(lapse_risk * weighted_degree, -1) DESC, lapse_risk DESC, player LIMIT $limit
