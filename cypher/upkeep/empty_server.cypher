// Deletes a server's rows, runs and record of files. Its mirror and its forgotten players stay.
CALL () {
  MATCH (n:_Blob {server: $server}) WHERE n.name IS NOT NULL AND NOT n.name IN ['mirror', 'forgotten'] RETURN n
  UNION ALL
  MATCH (n:Run {server: $server}) WHERE n.id IS NOT NULL RETURN n
  UNION ALL
  MATCH (n:_File {server: $server}) RETURN n
}
DETACH DELETE n
WITH count(*) AS deleted
MATCH (state:_State {server: $server})
SET state.syncing = true, state.revision = state.revision + 1, state.rows = 0, state.copied_run = null
