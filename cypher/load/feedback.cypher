// A server's feedback within a span, for a run to learn from.
MATCH (f:_Feedback {server: $server}) USING INDEX SEEK f:_Feedback(server, id)
WHERE f.id IS NOT NULL AND $from <= f.at < $to
RETURN f.server AS server, properties(f) AS feedback
ORDER BY f.id
