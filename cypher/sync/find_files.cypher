// The files that have reached every server they hold rows for.
UNWIND $keys AS key
MATCH (f:_File {key: key}) USING INDEX SEEK f:_File(key)
WITH key, count(f) AS reached, max(f.servers) AS servers, max(f.replaced) AS replaced
WHERE reached >= servers
RETURN key, replaced
