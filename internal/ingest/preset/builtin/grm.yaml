# The member export of Guild Roster Manager, an addon for World of Warcraft, in English and with its headers.
# It has no date and no guild, so save it with the date in its name, and in a folder such as guild=Larks if you have several.
files:
  - has: [Name, Rank, Level, Last Online (Days)]
    # Connected realms share a guild, and a name is unique only within its realm. An alt's account is its main.
    jq: |
      .player = if ."Realm Name" and (.Name | contains("-") | not) then "\(.Name)-\(."Realm Name" | gsub("[ -]"; ""))" else .Name end
      | .guild = ($path | capture("(^|/)guild=(?<name>[^/]+)/").name // "guild")
      | (."Player Alts" // "" | capture("(?<name>[^,; ]+) ?\\(main\\)"; "i").name // null) as $main
      | .main = if $main == null then .player elif .player | contains("-") then $main else $main | split("-")[0] end
    columns: [server=]
    read:
      - kind: rosters
        columns: [player=player, name=Name, guild=guild, account=main, rank=Rank, level=Level, class=Class, race=Race]
        keep: [Mythic+ Score]
      - kind: sessions
        where: ["Last Online (Days)=0"]
        columns: [start=(file name), player=player]
        values: ["duration:*=0"]
