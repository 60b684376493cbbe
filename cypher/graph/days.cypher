// A server's days. It scans the label, to find those with no date too.
MATCH (d:Day)
WHERE d.server = $server
RETURN d.date, d.coverage, elementId(d) AS element
