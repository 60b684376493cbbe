// Which Neo4j this is, and which version of guildgraph's schema it holds.
CALL dbms.components() YIELD name, versions
WHERE name = 'Neo4j Kernel'
OPTIONAL MATCH (s:_Schema)
RETURN versions[0] AS release, coalesce(max(s.version), 0) AS schema
