// Has the current run read and copied onto the nodes again, since some ids have changed hands.
// A node whose run is blank loses its scores in that copy, unless it gets new ones.
CALL () {
  UNWIND $players AS id
  MATCH (n:Player {server: $server, id: id}) USING INDEX SEEK n:Player(server, id)
  RETURN n
  UNION ALL
  UNWIND $guilds AS id
  MATCH (n:Guild {server: $server, id: id}) USING INDEX SEEK n:Guild(server, id)
  RETURN n
}
FOREACH (_ IN CASE WHEN n.run IS NULL THEN [] ELSE [1] END | SET n.run = '')
WITH count(*) AS marked
MATCH (:Server {server: $server})-[:CURRENT_RUN]->(run), (state:_State {server: $server})
SET run.results_revision = $revision, state.copied_run = null
