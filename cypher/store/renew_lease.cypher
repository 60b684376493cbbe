// Extends a lease, and with a $step also counts a write. Returns the step
// before, or no row if the lease is someone else's.
MATCH (l:_Lease {server: $server, name: $name})
SET l.asked = timestamp()
WITH l, l.step AS before
WHERE l.holder = $holder
SET l.expires = timestamp() + $millis, l.step = coalesce($step, before)
RETURN before
