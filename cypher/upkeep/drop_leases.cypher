MATCH (l:_Lease {server: $server})
WHERE l.name IS NOT NULL
DELETE l
