// Stores responses. Of repeats the earliest time is kept, so their order does not matter.
UNWIND $rows AS row
MERGE (f:_Feedback {server: $server, id: row.id})
ON CREATE SET f += row
ON MATCH SET f.at = CASE WHEN row.at < f.at THEN row.at ELSE f.at END
