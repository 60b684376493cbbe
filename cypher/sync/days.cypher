UNWIND $days AS day
CREATE (:Day {server: $server, date: day.date, coverage: day.coverage, play_days: day.play_days})
