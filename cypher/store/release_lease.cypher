MATCH (l:_Lease {server: $server, name: $name})
SET l.asked = timestamp()
WITH l
WHERE l.holder = $holder
REMOVE l.holder
