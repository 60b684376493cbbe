// The players whom a server's running campaigns hold out. A campaign runs until the logs reach its end.
MATCH (c:_Campaign {server: $server})
WHERE c.name IS NOT NULL AND $logs_until < c.start + duration({days: c.days})
MATCH (e:_Enrolment {server: $server, campaign: c.name})
WHERE e.held_out
RETURN e.player AS player, e.guild AS guild
