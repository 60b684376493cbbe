// Deletes up to $limit of a day's ties.
MATCH (a)-[r:PLAYED_WITH {day: $day}]->() USING INDEX SEEK r:PLAYED_WITH(day)
WHERE a.server = $server
WITH r LIMIT $limit
DELETE r
