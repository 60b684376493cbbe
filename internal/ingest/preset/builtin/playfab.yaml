# PlayFab's PlayStream events. Players are title player accounts.
files:
  # The older export: events of version 1, one JSON object each.
  - has: [EventName, EventNamespace, EntityType, EntityId]
    columns: [server=]
    read: &events
      # The group_role_members_* events change a role, not a membership.
      - kind: events
        where: [EventName=group_members_added|group_members_removed]
        columns: [time=Timestamp, guild=EntityId, guild_name=GroupName, event=EventName, "player=Members[].EntityId|Members[].Id|Members.EntityId"]
        values: ["event:group_members_added=join", "event:group_members_removed=remove"]
      - kind: events
        where: [EventName=group_created, CreatorEntityType=title_player_account|character]
        columns: [time=Timestamp, guild=EntityId, guild_name=GroupName, event=EventName, player=CreatorEntityId]
        values: ["event:group_created=join"]
      - kind: events
        where: [EventName=group_deleted]
        columns: [time=Timestamp, guild=EntityId, event=EventName]
        values: ["event:group_deleted=disband"]
      # A login shows that the player is active, but not for how long.
      - kind: sessions
        where: [EventName=entity_logged_in, EntityType=title_player_account]
        columns: [start=Timestamp, player=EntityId]
        values: ["duration:*=0"]
  # Data Connections: Parquet, with each event as JSON in EventData. Version 2 has its own fields under Payload.
  - has: [FullName_Name, Entity_Id, Entity_Type, EventData]
    jq: |
      select(.FullName_Name | startswith("group_") or . == "entity_logged_in")
      | (.EventData | if type == "string" then fromjson end) as $event
      | {Timestamp} + $event.Payload + $event + {EventName: .FullName_Name, EntityId: .Entity_Id, EntityType: .Entity_Type}
    columns: [server=]
    read: *events
