// One server's settings and bookkeeping, or with a null $server everyone's.
MATCH (s:Server)
WHERE $server IS NULL OR s.server = $server
MATCH (state:_State {server: s.server})
OPTIONAL MATCH (s)-[:CURRENT_RUN]->(run:Run)
RETURN properties(s) AS server, properties(state) AS state, run.id AS run
ORDER BY s.server
