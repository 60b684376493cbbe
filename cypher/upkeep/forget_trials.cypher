// Erases a player from experiments and campaigns.
CALL () {
  MATCH (n:_Feedback {server: $server, player: $player}) WHERE n.id IS NOT NULL RETURN n
  UNION ALL
  MATCH (n:_Enrolment {server: $server, player: $player}) WHERE n.campaign IS NOT NULL RETURN n
}
DELETE n
