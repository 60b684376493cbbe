// What was last written for an export is kept on its lease, which backups leave out: a restored server is exported again.
MERGE (l:_Lease {server: $server, name: $name})
SET l.written = $written
