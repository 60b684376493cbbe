// A server's players, each with the portrait columns that are asked for. It scans the label, to find those with no id too.
MATCH (p:Player)
WHERE p.server = $server
RETURN p.id, [k IN $columns WHERE p[k] IS NOT NULL | [k, p[k]]] AS portrait, p.transferred_to IS NOT NULL AS transferred, elementId(p) AS element
