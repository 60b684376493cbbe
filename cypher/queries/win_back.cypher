// Players who are away and likeliest to come back, each with the playing friend or guildmate who could ask them.
// Away means that they last played 7 to 28 days before the run's cutoff. Those who have played since are left out. Needs a run.
// $guild (guild = null): Only this guild's members.
// $limit (integer = 50): The most rows.
MATCH (s:Server {server: $server})-[:CURRENT_RUN]->(run) USING INDEX SEEK s:Server(server)
MATCH (p:Player {server: $server}) USING INDEX SEEK p:Player(server, id)
WHERE p.id IS NOT NULL AND p.return_chance IS NOT NULL AND ($guild IS NULL OR p.guild = $guild)
  AND p.transferred_to IS NULL AND NOT coalesce(p.last_played >= run.cutoff, false)
RETURN p.id AS player, p.name AS name, p.guild AS guild, p.return_chance AS return_chance, p.last_played AS last_played,
  p.best_contact AS best_contact
ORDER BY return_chance DESC, player LIMIT $limit
