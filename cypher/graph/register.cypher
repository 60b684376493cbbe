// Records a server whose graph another program writes. A Server node that it wrote stays as it is.
MERGE (s:Server {server: $server})
ON CREATE SET s._filled = true
MERGE (state:_State {server: $server})
ON CREATE SET state.format = $format
SET state += $state, state.external = true, state.syncing = false
