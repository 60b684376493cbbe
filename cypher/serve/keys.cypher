MATCH (k:_Key)
RETURN k.id, k.name, k.scope, k.servers, k.created_at, k.revoked_at, k.hash
ORDER BY k.created_at, k.id
