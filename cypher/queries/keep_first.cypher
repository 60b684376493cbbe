// Whom to look after first, and why.
// Value at risk is the chance of quitting times the value of the player and of those expected to follow. Needs a run.
// $guild (guild = null): Only this guild's members.
// $limit (integer = 50): The most rows.
MATCH (p:Scored {server: $server}) USING INDEX SEEK p:Scored(server)
WHERE p.value_at_risk IS NOT NULL AND ($guild IS NULL OR p.guild = $guild)
RETURN p.id AS player, p.name AS name, p.guild AS guild, p.value_at_risk AS value_at_risk,
  p.quit_risk AS quit_risk, p.damage_if_quit AS damage_if_quit, p.reasons[0] AS reason
ORDER BY value_at_risk DESC, player LIMIT $limit
