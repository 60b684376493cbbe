MATCH (p:Player {server: $server, id: $player}) USING INDEX SEEK p:Player(server, id)
RETURN p.id
