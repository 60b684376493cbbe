# Unity Analytics: the EVENTS view of Data Access or the SQL Data Explorer.
files:
  - has: [EVENT_TIMESTAMP, EVENT_NAME, USER_ID, EVENT_JSON]
    # An event called guild, with the action JOINED, becomes guild_JOINED.
    jq: |
      if has("EVENT_JSON") | not then with_entries(.key |= ascii_upcase) end
      | .EVENT_JSON |= if type == "string" then fromjson end
      | .event = if .EVENT_JSON.action and (.EVENT_NAME | test("^(guild|clan|alliance)_?(action|event)?$"; "i"))
          then "\(.EVENT_NAME | sub("_?(action|event)$"; ""; "i"))_\(.EVENT_JSON.action)" else .EVENT_NAME end
      | .amount_usd = (.EVENT_JSON.convertedProductAmount | if . then tonumber / 100 end)
      | .played_ms = .EVENT_JSON.msSinceLastEvent // if .EVENT_NAME | IN("gameStarted", "gameRunning", "gameEnded") then 0 else null end
    columns: [time=EVENT_TIMESTAMP, player=USER_ID, server=]
    read:
      - kind: events
        other_events: skip
        where: [&live "ENVIRONMENT_NAME!=development|dev|staging|test|qa"]
        columns:
          - event=event
          - guild=EVENT_JSON.guild_id|EVENT_JSON.clan_id|EVENT_JSON.alliance_id|EVENT_JSON.group_id|EVENT_JSON.guild|EVENT_JSON.clan|EVENT_JSON.alliance|EVENT_JSON.guild_name|EVENT_JSON.clan_name|EVENT_JSON.alliance_name
          - guild_name=EVENT_JSON.guild_name
      # revenueValidated is 0 if the receipt was not checked, and 1 if it passed.
      - kind: purchases
        where: [*live, EVENT_NAME=transaction, "amount_usd!=|0", "EVENT_JSON.revenueValidated=|0|1"]
        columns: [amount=amount_usd, item=EVENT_JSON.transactionName, id=EVENT_JSON.transactionID|EVENT_ID]
      - kind: sessions
        where: [*live, "played_ms!="]
        columns: [end=EVENT_TIMESTAMP, duration=played_ms]
