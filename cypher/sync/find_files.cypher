// A row for each server that a file has reached.
UNWIND $keys AS key
MATCH (f:_File {key: key}) USING INDEX SEEK f:_File(key)
RETURN key, f.servers AS servers, f.replaced AS replaced
