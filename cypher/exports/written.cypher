MATCH (l:_Lease {server: $server, name: $name})
WHERE l.written IS NOT NULL
RETURN l.written
