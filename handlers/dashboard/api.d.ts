// The parts of the API's answers that the pages read. /openapi.json has them in full.

declare const Chart: typeof import("chart.js").Chart;
declare const d3: typeof import("d3");

type Score = number | null;
type Named = { id: string; name?: string };
type List<T> = { items: T[] };
type Paged<T> = List<T> & { total: number; next_cursor: string | null; note?: string };

interface Server {
  server: string;
  complete_until: string | null;
  revision: number;
  outreach_revision: number;
  syncing: boolean;
  trouble?: string;
  players: number;
  guilds: number;
  run: string | null;
  cutoff: string | null;
  run_created_at: string | null;
  active_players: Score;
  active_members: Score;
  expected_quits: Score;
  stages: Partial<Record<Stage, number>> | null;
  lapse_from_day: number | null;
  warnings: string[];
}

type Stage = "playing" | "occasional" | "away" | "gone";
type Unknown = { unknown_scores: string[]; unknown_reasons: string[] };

interface Person extends Named, Unknown {
  guild: string | null;
  guild_name?: string;
  status: string;
  moved: boolean;
  transferred_to?: string;
  damage_inferred: boolean;
  quit_risk: Score;
  damage_if_quit: Score;
  value_at_risk: Score;
  lapse_risk: Score;
  lapse_value_at_risk: Score;
  stage: Stage | null;
  return_chance: Score;
  best_contact: string | null;
  held_out: boolean;
}

interface Player extends Person {
  guild_at_cutoff: string | null;
  level?: number | string;
  class?: string;
  race?: string;
  last_seen: string | null;
  last_played: string | null;
  reasons: string[];
  reason_effects: number[];
  lapse_reasons: string[];
  lapse_reason_effects: number[];
  mark?: Mark;
  tags: string[];
}

interface Guild extends Named, Unknown {
  type?: string;
  size: number;
  status: string;
  active_members: Score;
  expected_quits: Score;
  expected_loss: Score;
  collapse_risk: Score;
  loss_reason?: string;
  merged_into?: string;
  newcomer_retention: Score;
  newcomer_retention_low: Score;
  newcomer_retention_high: Score;
  held_out: boolean;
  reasons: string[];
  reason_effects: number[];
  clustering: Score;
  tags: string[];
}

type Mark = { state: "contacted" | "snoozed"; note: string; by: string; at: string; until: string; earlier?: MarkNote[] };
type MarkNote = { note: string; by: string; at: string };
type Trend = "new" | "worse" | "ongoing" | "over";
type Change = { server: string; change: Trend; incident?: string; player?: string; guild?: string; summary: string };

interface BriefPlayer extends Named {
  server: string;
  guild?: string;
  quit_risk: Score;
  lapse_risk: Score;
  reason?: string;
  moved?: boolean;
  held_out: boolean;
  mark?: Mark;
}

interface Incident {
  id: string;
  server: string;
  kind: "drain" | "cascade" | "fading" | "quiet_leader" | "newcomers";
  status: Trend;
  since: string;
  guild: string | null;
  other_guild: string | null;
  summary: string;
  evidence: string[];
  expected_loss: number;
  players: BriefPlayer[];
  action: string;
  held_out: boolean;
  mark?: Mark;
}

type GuildLine = { server: string; guild: string; summary: string };

interface Brief {
  contact: BriefPlayer[];
  watch: GuildLine[];
  idle: GuildLine[];
  servers: {
    server: string;
    run?: string;
    cutoff?: string;
    previous_cutoff?: string;
    unit?: string;
    notes: string[];
    status_notes?: string[];
  }[];
  incidents: Incident[];
  changes: Change[];
  at_risk: BriefPlayer[];
  scorecard: { named: number; left: number; rate: Score; base_rate: Score; summary: string };
}

type Fit = Named & { stay_chance: number; tags: string[]; reasons: string[]; reason_codes: string[] };
type Advice = { fallback: string | null; guilds: (Fit & { size: number })[] };
type Recruit = Fit & { level?: number | string; class?: string };
type PastScores = { run: string; cutoff: string } & Record<string, Score>;
type Network = { ties_logged?: boolean; nodes: Person[]; edges: { from: string; to: string; minutes: number; interactions: number }[] };
type Follower = Person & { probability: number; inferred: boolean };
type Cascade = Unknown & { leaving: Person[]; expected_followers: Score; expected_loss: Score; followers: Follower[] };
type Day = { date: string; coverage: number; members: number; joins: number; quits: number };
type Stint = {
  guild: string;
  guild_name?: string;
  since: string;
  joined: boolean;
  until?: string;
  reason?: string;
  damage_caused?: number;
};
type Quit = {
  player: string;
  name?: string;
  until: string;
  reason: string;
  damage_caused: number;
  to: string | null;
  to_name?: string;
  followed: { player: string; blame: number; inferred: boolean }[];
};
type Quits = Paged<Quit> & { destinations: { guild: string | null; name?: string; quits: number }[] };
type Habits = {
  play_logged: boolean;
  hours: number[][];
  time_zone: string;
  gameplay_by: string;
  gameplay: { name: string; by_weekday: number[] }[];
};

interface Quality {
  output: string;
  model: string;
  rule: string;
  fallback?: string;
  rule_share?: number;
  cases: number;
  positives: number;
  metrics?: { metric: string; model: number; rule: number }[];
  calibration?: { x: number; y: number }[];
  gain?: { x: number; y: number }[];
  importance?: { feature: string; share: number }[];
}

interface Run {
  id: string;
  state: string;
  reason?: string;
  revision: number;
  cutoff: string;
  created_at: string;
  quality: { active_players: number; models: Quality[]; warnings?: string[]; features_off?: string[]; borrowed?: Borrowed[] };
}

type Borrowed = { output: string; servers?: string[]; prior?: boolean; weight: number };

interface PlanPick {
  server: string;
  player: string;
  name?: string;
  guild: string | null;
  guild_name?: string;
  chance: number;
  gain: number;
  total: number;
  reasons: string[];
}

type Plan = List<PlanPick> & { notes: string[] };
type Effect = { outcome: string; group: string; summary: string; series: { date: string; observed: number; expected: number }[] };
type Impact = { date: string; effects: Effect[] };

type Estimate = { value: Score; low: Score; high: Score };
type Difference = Estimate & { verdict: string };
type DailyMeasure = Estimate & { date?: string; day?: number; cases: number };
type Measure = Estimate & { measure: string; cases: number; difference?: Difference; days: DailyMeasure[] };
type Arm = {
  name: string;
  models: Record<string, number>;
  fallbacks: number;
  players: number;
  shown: number;
  applications: number;
  joins: number;
  measures: Measure[];
};
type Experiment = { name: string; stopped: boolean; servers: string[]; verdict: string; arms: Arm[]; warnings: string[] };
type Side = Estimate & { players: number; events: number };
type Contrast = { treated: Side; held_out: Side; difference: Difference; conclusion: string };
type Campaign = {
  name: string;
  created_at: string;
  treated: number;
  held_out: number;
  servers: string[];
  periods: { server: string; start: string; end: string }[];
  by: string;
  ended: boolean;
  complete: boolean;
  warnings: string[];
  quits: Contrast;
  lapses: Contrast;
};

type Parameter = { name: string; type: string; default: string; description: string };
type SavedQuery = { name: string; summary: string; details: string; parameters: Parameter[]; cypher: string };
type Rows = { parameters: Record<string, unknown>; columns: string[]; items: Record<string, unknown>[] };

interface Feed {
  kind: string;
  state: "ok" | "once" | "failing" | "ended";
  problems: string[];
  effect?: string;
  last_row?: string;
  rows: number;
  usual_rows: Score;
  columns: { name: string; filled: number; usual_filled: Score; median: Score; usual_median: Score }[];
}

interface Checks {
  server: string;
  until?: string;
  failing: boolean;
  feeds: Feed[];
  exports: { name: string; state: string; run?: string; error?: string }[];
  findings: string[];
  scores: { scores: string[]; supported: boolean; basis: string }[];
  additions: { kind: string; adds: string }[];
}
