MATCH (k:_Key {id: $id})
SET k.revoked_at = coalesce(k.revoked_at, $at)
RETURN k.id, k.name, k.scope, k.servers, k.created_at, k.revoked_at, k.hash
