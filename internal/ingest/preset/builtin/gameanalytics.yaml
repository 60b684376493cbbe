# GameAnalytics' data export, one JSON object for each event.
files:
  - has: [arrival_ts, data.category, data.user_id]
    # A design event such as Guild:Join:g1 or GuildJoin:g1 holds the event and the guild. Amounts are in cents.
    jq: |
      if .data.category == "design" then
        (.data.event_id | match("[^:]*(guild|clan|alliance).*"; "i").string // . | split(":")) as $parts
        | (if $parts[0] | test("^(guild|clan|alliance)$"; "i") then 2 else 1 end) as $words
        | .event = ($parts[:$words] | join(":")) | .guild = $parts[$words]
      elif .data.category == "business" then
        .amount = .data.amount / 100 | .id = "\(.data.user_id) \(.data.session_id) \(.data.transaction_num)"
      elif .data.category == "session_end" then
        .length_seconds = .data.length
      end
    columns: [time=data.client_ts|arrival_ts, player=data.user_id, server=]
    read:
      - kind: events
        other_events: skip
        where: [data.category=design]
        columns:
          - event=event
          - guild=data.custom_fields.guild_id|data.custom_fields.clan_id|data.custom_fields.alliance_id|guild
      - kind: purchases
        where: [data.category=business]
        columns: [amount=amount, currency=data.currency, item=data.event_id, id=id]
      # A user event starts a session, and its end may never be sent.
      - kind: sessions
        where: [data.category=user]
        columns: [start=data.client_ts|arrival_ts]
        values: ["duration:*=0"]
      - kind: sessions
        where: [data.category=session_end]
        columns: [end=data.client_ts|arrival_ts, duration=length_seconds]
