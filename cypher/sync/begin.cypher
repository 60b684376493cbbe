// Pins a server's settings and notes that its graph lags behind its pages.
MERGE (s:Server {server: $server})
SET s += $settings, s.filling = true
MERGE (state:_State {server: $server})
ON CREATE SET state.format = $format
SET state += $state, state.syncing = true
// The clock keeps a revision from coming back after a drop or a restore.
SET state.revision = CASE WHEN state.revision >= timestamp() THEN state.revision + 1 ELSE timestamp() END
