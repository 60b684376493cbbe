MATCH (state:_State {server: $server})
SET state += $state
