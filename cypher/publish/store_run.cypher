MERGE (r:Run {server: $server, id: $run.id})
SET r += $run
WITH r
MATCH (state:_State {server: $server})
SET state.run_count = $number
