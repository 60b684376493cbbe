// Marks a restored server's graph and scores as yet to be written.
MATCH (s:Server {server: $server}), (state:_State {server: $server})
SET state.syncing = true, state.copied_run = null
WITH s
MATCH (r:Run {server: $server, state: 'published'})
WHERE r.id IS NOT NULL
CREATE (s)-[:CURRENT_RUN]->(r)
