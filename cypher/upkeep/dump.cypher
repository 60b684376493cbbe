// A server's nodes that cannot be derived from its blobs. Its own two come last.
CALL () {
  MATCH (n:Run {server: $server}) WHERE n.id IS NOT NULL RETURN 'Run' AS label, n
  UNION ALL
  MATCH (n:_File {server: $server}) RETURN '_File' AS label, n
  UNION ALL
  MATCH (n:_Feedback {server: $server}) WHERE n.id IS NOT NULL RETURN '_Feedback' AS label, n
  UNION ALL
  MATCH (n:_Campaign {server: $server}) WHERE n.name IS NOT NULL RETURN '_Campaign' AS label, n
  UNION ALL
  MATCH (n:_Enrolment {server: $server}) WHERE n.campaign IS NOT NULL RETURN '_Enrolment' AS label, n
  UNION ALL
  MATCH (n:_State {server: $server}) RETURN '_State' AS label, n
  UNION ALL
  MATCH (n:Server {server: $server}) RETURN 'Server' AS label, n
}
RETURN label, properties(n) AS properties
