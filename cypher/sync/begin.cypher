// Pins a server's settings and notes that its graph lags behind its pages.
MERGE (s:Server {server: $server})
SET s += $settings
MERGE (state:_State {server: $server})
SET state += $state, state.syncing = true, state.revision = coalesce(state.revision, 0) + 1
