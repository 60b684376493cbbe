UNWIND $files AS file
MERGE (f:_File {key: file.key, server: $server})
SET f += file, f.replaced = false
