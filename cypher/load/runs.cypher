// One run, or with a null $run all of a server's, newest first.
MATCH (r:Run {server: $server}) USING INDEX SEEK r:Run(server, id)
WHERE r.id IS NOT NULL AND ($run IS NULL OR r.id = $run)
RETURN properties(r) AS run
ORDER BY toInteger(r.id) DESC
