// Players who are away and likeliest to come back, each with the playing friend or guildmate who could ask them.
// Away means that they last played 7 to 28 days before the run's cutoff. Those who have played since are left out. Needs a run.
// $guild (guild = null): Only this guild's members.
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
WITH run, [e IN held | e.player] AS control, [e IN held WHERE e.guild <> '' | e.guild] AS control_guilds
MATCH (p:Player {server: $server}) USING INDEX SEEK p:Player(server, id)
WHERE p.id IS NOT NULL AND p.return_chance IS NOT NULL AND ($guild IS NULL OR p.guild = $guild)
  AND p.transferred_to IS NULL AND NOT coalesce(p.last_played >= run.cutoff, false)
WITH p, control, (p.id IN control OR coalesce(p.guild IN control_guilds, false)) AS held_out WHERE $held_out OR NOT held_out
RETURN p.id AS player, p.name AS name, p.guild AS guild, p.return_chance AS return_chance, p.last_played AS last_played,
  CASE WHEN $held_out OR NOT p.best_contact IN control THEN p.best_contact END AS best_contact, held_out
ORDER BY return_chance DESC, player LIMIT $limit
