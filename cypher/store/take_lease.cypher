// Takes a lease that is free, has run out, or belongs to $dead. Returns who has it.
MERGE (l:_Lease {server: $server, name: $name})
// Writing locks the node, so the check below reads what no one else can change.
SET l.asked = timestamp()
WITH l
FOREACH (_ IN CASE WHEN l.holder IS NULL OR l.holder = $dead OR l.expires < timestamp() THEN [1] ELSE [] END |
  SET l.holder = $holder, l.step = 0, l.expires = timestamp() + $millis)
RETURN l.holder AS holder
