// Marks the files that may have lost rows to a replacement.
MATCH (f:_File {server: $server, kind: $kind})
WHERE f.first IS NULL OR f.first < $to AND f.last >= $from
SET f.replaced = true
