// Stores one server's part of a campaign, unless it has one of that name. Returns when the stored one was made.
MERGE (c:_Campaign {server: $server, name: $campaign.name})
WITH c, c.created_at IS NULL AS fresh
FOREACH (_ IN CASE WHEN fresh THEN [1] ELSE [] END |
  SET c += $campaign
  FOREACH (row IN $players |
    CREATE (e:_Enrolment {server: $server, campaign: c.name})
    SET e += row))
RETURN c.created_at
