// Gives enrolments and feedback the present ids. $players and $guilds list, by id, those who have had it, each with a holder and an until.
CALL () {
  MATCH (c:_Campaign {server: $server}) WHERE c.name IS NOT NULL
  MATCH (n:_Enrolment {server: $server, campaign: c.name})
  RETURN n, c.start - duration({milliseconds: 1}) AS at
  UNION ALL
  MATCH (n:_Feedback {server: $server}) WHERE n.id IS NOT NULL
  RETURN n, n.at AS at
}
WITH n, at, $players[coalesce(n.player, '')] AS players, $guilds[coalesce(n.guild, '')] AS guilds
WHERE players IS NOT NULL OR guilds IS NOT NULL
SET n.player = coalesce([t IN players WHERE t.until IS NULL OR t.until > at][0].holder, players[-1].holder, n.player),
    n.guild = coalesce([t IN guilds WHERE t.until IS NULL OR t.until > at][0].holder, guilds[-1].holder, n.guild)
