# Nakama's database. A row that is not disabled has a disable_time of 1970.
queries:
  # group_edge holds each edge twice, so only those that start at a group are read.
  # The states are 0 superadmin, 1 admin, 2 member, 3 join request and 4 banned.
  - name: members
    kind: rosters
    query: |
      SELECT g.id AS guild, e.destination_id AS player,
        CASE e.state WHEN 0 THEN 'leader' WHEN 1 THEN 'admin' ELSE 'member' END AS rank
      FROM groups g JOIN group_edge e ON e.source_id = g.id
      WHERE e.state <= 2 AND g.disable_time = '1970-01-01 00:00:00 UTC'
  # A group's chat (stream mode 3) records each kick (code 6) and ban (code 8), with the removed user
  # as its sender. Joins are not read: a user may be in several groups, so a join implies no quit.
  - name: kicks
    kind: events
    cursor: time
    query: |
      SELECT create_time AS time, stream_subject AS guild, sender_id AS player, 'kick' AS event
      FROM message WHERE stream_mode = 3 AND code IN (6, 8)
  - name: groups
    kind: guilds
    query: |
      SELECT id AS guild, name, max_count AS capacity, state = 0 AS open, lang_tag
      FROM groups WHERE disable_time = '1970-01-01 00:00:00 UTC'
  # No index covers update_time in users or user_edge, so these two have no cursor: --watch then
  # reads them once a day. The zero id is the system's own user.
  - name: users
    kind: players
    query: |
      SELECT update_time AS time, id AS player, username AS name, lang_tag
      FROM users WHERE id <> '00000000-0000-0000-0000-000000000000'
  # The states are 0 friend, 1 invitation sent, 2 invitation received and 3 blocked.
  - name: friends
    kind: friends
    query: SELECT update_time AS time, source_id AS player, destination_id AS other FROM user_edge WHERE state = 0
