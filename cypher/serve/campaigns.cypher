// Every server's part of one campaign, or with a null $name of all.
MATCH (c:_Campaign)
WHERE $name IS NULL OR c.name = $name
RETURN properties(c) AS campaign, COLLECT {
  MATCH (e:_Enrolment {server: c.server, campaign: c.name})
  RETURN properties(e) ORDER BY e.value_at_risk DESC, e.player
} AS players
ORDER BY c.name, c.server
