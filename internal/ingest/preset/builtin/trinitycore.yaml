# TrinityCore's characters database, or its tables exported one to a file.
files:
  # guild_eventlog. The types are 1 invite, 2 join, 3 promote, 4 demote, 5 kick and 6 leave.
  # In a kick, PlayerGuid1 removes PlayerGuid2.
  - has: [guildid, EventType, PlayerGuid1, PlayerGuid2, TimeStamp]
    read: &eventlog
      - kind: events
        where: [EventType=2|6]
        columns: [time=TimeStamp, guild=guildid, event=EventType, player=PlayerGuid1]
        values: ["event:2=join", "event:6=leave"]
      - kind: events
        where: [EventType=5]
        columns: [time=TimeStamp, guild=guildid, event=EventType, player=PlayerGuid2, actor=PlayerGuid1]
        values: ["event:5=kick"]
  # The same table with no header, as SELECT INTO OUTFILE and mysqldump --tab write it.
  - name: '(?i)guild_eventlog'
    first_line: '^("?\d+"?[,;\t]){6}"?\d{9,10}"?$'
    header: guildid,LogGuid,EventType,PlayerGuid1,PlayerGuid2,NewRank,TimeStamp
    read: *eventlog
  # guild_member. It has no time, so the file's name must have the date. Rank 0 is the guild master's.
  - has: [guildid, guid, rank, pnote]
    read:
      - kind: rosters
        columns: [guild=guildid, player=guid, rank=rank]
        values: ["rank:0=leader"]
  # guild
  - has: [guildid, name, leaderguid]
    read:
      - kind: guilds
        columns: [guild=guildid, name=name]
  # characters
  - has: [guid, account, name, race, class, level]
    read:
      - kind: players
        columns: [player=guid, account=account, name=name, race=race, class=class, level=level]
        keep: [money, totaltime, totalKills]
  # character_social. The flags are bits: 1 friend, 2 ignored, 4 muted.
  - has: [guid, friend, flags]
    read:
      - kind: friends
        where: [flags=1|3|5|7]
        columns: [player=guid, other=friend]
queries:
  - name: members
    kind: rosters
    query: SELECT guildid AS guild, guid AS player, IF(m.rank = 0, 'leader', m.rank) AS `rank` FROM guild_member m
  # LogGuid wraps around within each guild, so only the time can be the cursor.
  - name: events
    kind: events
    cursor: time
    query: |
      SELECT e.TimeStamp AS time, guildid AS guild,
        CASE EventType WHEN 2 THEN 'join' WHEN 5 THEN 'kick' ELSE 'leave' END AS event,
        IF(EventType = 5, PlayerGuid2, PlayerGuid1) AS player,
        IF(EventType = 5, PlayerGuid1, NULL) AS actor
      FROM guild_eventlog e WHERE EventType IN (2, 5, 6)
  - name: guilds
    kind: guilds
    query: SELECT guildid AS guild, name FROM guild
  # A deleted character that can still be restored has account 0 and no name.
  - name: characters
    kind: players
    query: |
      SELECT guid AS player, account, name, race, class, level, money, totaltime, totalKills
      FROM characters WHERE account <> 0
  - name: friends
    kind: friends
    query: SELECT guid AS player, friend AS other FROM character_social WHERE flags & 1
