# Amplitude's Export API or bucket export, one JSON object for each event.
files:
  - has: [event_time, event_type, amplitude_id]
    # Revenue is in properties that start with $. The two events on its verification repeat it.
    jq: |
      .amount = (.event_properties | ."$revenue" // if ."$price" then (."$price" | tonumber) * (."$quantity" // 1 | tonumber) else null end)
      | .currency = .event_properties."$currency"
    columns: [time=event_time, player=user_id|amplitude_id, server=]
    read:
      - kind: events
        other_events: skip
        columns:
          - event=event_type
          - guild=event_properties.guild_id|event_properties.clan_id|event_properties.alliance_id|event_properties.group_id|event_properties.guild|event_properties.clan|event_properties.alliance|event_properties.guild_name|event_properties.clan_name|event_properties.alliance_name
      - kind: purchases
        where: ["amount!=", "event_type!=verified_revenue|unverified_revenue"]
        columns: [amount=amount, currency=currency, item=event_properties.$productId, id=uuid|$insert_id]
      # A session's id is the time of its start, and -1 outside a session.
      - kind: sessions
        where: [event_type=session_end, &session "session_id!=|-1|0"]
        columns: [start=session_id, end=event_time]
      - kind: sessions
        where: [event_type!=session_end, *session]
        columns: [start=event_time]
        values: ["duration:*=0"]
