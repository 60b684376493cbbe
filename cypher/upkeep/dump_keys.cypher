MATCH (n:_Key)
RETURN '_Key' AS label, properties(n) AS properties
