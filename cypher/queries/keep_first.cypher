// Whom to look after first, and why.
// Value at risk is the chance of quitting times the value of the player and of those expected to follow.
// Where it is unknown, the order is by quit risk. Those who have moved since the run are left out. Needs a run.
// $guild (guild = null): Only this guild's members.
// $stage (stages = playing): Their stages, with commas between, or all. If the run cannot tell, it lists active members, whose stage is null.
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
WHERE p.quit_risk IS NOT NULL AND ($stage IS NULL OR NOT staged OR p.stage IN $stage) AND ($guild IS NULL OR p.guild = $guild) AND EXISTS {
  (p)-[m:MEMBER_OF]->(g)
  // Scores that the first release wrote do not name their guild, so the stint has to span the cutoff.
  WHERE m.until IS NULL AND coalesce(p.guild_at_cutoff = g.id, m.since < run.cutoff)
}
WITH p, (p.id IN control OR coalesce(p.guild IN control_guilds, false)) AS held_out WHERE $held_out OR NOT held_out
RETURN p.id AS player, p.name AS name, p.guild AS guild, p.value_at_risk AS value_at_risk,
  p.quit_risk AS quit_risk, p.damage_if_quit AS damage_if_quit, p.reasons[0] AS reason,
  held_out, p.stage AS stage
ORDER BY coalesce(value_at_risk, -1) DESC, CASE WHEN value_at_risk IS NULL THEN quit_risk END DESC, player LIMIT $limit
