MATCH (d:Day {server: $server}) USING INDEX SEEK d:Day(server, date)
WHERE d.date IS NOT NULL
RETURN d.date, coalesce(d.coverage, 1.0) AS coverage, COUNT { (d)<-[:ACTIVE_ON]-() } AS players
