// Deletes up to $limit of a day's interactions.
MATCH (a)-[r:INTERACTED {day: $day}]->() USING INDEX SEEK r:INTERACTED(day)
WHERE a.server = $server
WITH r LIMIT $limit
DELETE r
