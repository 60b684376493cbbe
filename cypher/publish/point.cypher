// Publishes a stored run, in one step.
MATCH (s:Server {server: $server})
MATCH (r:Run {server: $server, id: $run})
CALL (s) {
  MATCH (s)-[old:CURRENT_RUN]->(before)
  SET before.state = 'superseded'
  DELETE old
}
CREATE (s)-[:CURRENT_RUN]->(r)
SET r.state = 'published'
