MERGE (k:_Key {id: $key.id})
ON CREATE SET k += $key
