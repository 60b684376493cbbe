// A key that was revoked, here or in the backup, stays so.
MERGE (k:_Key {id: $key.id})
ON CREATE SET k = $key
ON MATCH SET k.revoked_at = coalesce(k.revoked_at, $key.revoked_at)
