// Whether a server has public nodes that no sync wrote.
RETURN NOT EXISTS { MATCH (n:_State {server: $server}) WHERE n.external IS NULL } AND (
  EXISTS { MATCH (n:Server {server: $server}) }
  OR EXISTS { MATCH (n:Player {server: $server}) WHERE n.id IS NOT NULL }
  OR EXISTS { MATCH (n:Guild {server: $server}) WHERE n.id IS NOT NULL }
  OR EXISTS { MATCH (n:Day {server: $server}) WHERE n.date IS NOT NULL }
) AS found
