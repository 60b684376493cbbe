// One server's settings and state, or with $all every server's.
MATCH (s:Server)
WHERE $all OR s.server = $server
MATCH (state:_State {server: s.server})
OPTIONAL MATCH (s)-[:CURRENT_RUN]->(run:Run)
RETURN s.server AS server, properties(s) AS settings, properties(state) AS state, run.id AS run, run.results_revision AS results_revision
ORDER BY server
