// What the page is sent. docs/protocol.md and docs/compare.md give the fields' meanings.

type Mode = "commissioning" | "management";
type Ratio = number | null;
type ByName<Value> = Record<string, Value>;

interface Project {
  noun: string;
  target: string;
  classes: { name: string; key: string; answer: string; said: string; takes_note: boolean }[];
  size: string | null;
  options: string;
  key_holder?: string;
  settings: {
    order?: string;
    period_days?: number | null;
    scan?: { commit: string; time: number; per: "function" | "file" } | null;
  };
}

interface Evidence {
  summary: string;
  progress: number;
  standing: "unproven" | "proven" | "doubtful" | "lapsed";
  decides: string;
}

interface Status {
  mode: Mode;
  evidence: Evidence;
  rows: number;
  labelled: number;
  pool: number;
  incomplete: number;
  leased: number;
  reference: number;
  classes: ByName<number>;
  target: string;
  eras: number;
  feeds: ByName<Feed>;
}

interface Feed {
  gaps: number;
  lost: number;
  rows: number;
  time: number | null;
  refusals: number;
  last_refusal: { message: string } | null;
}

type Scores = Record<"a" | "b" | "c" | "d", number> & Record<ScoreName, Ratio>;
type ScoreName = "pd" | "pf" | "g" | "auc";

interface Scored {
  tested: number;
  learners: ByName<{ classes: ByName<Scores>; model?: string }>;
}

interface ProjectReport extends Scored {
  target: string;
  evidence: Evidence;
  caution: string | null;
  tested_as: ByName<number>;
  fair: Scored;
  verdict: Verdict;
  history: (Scored & { first_era: number; last_era: number })[];
  switches: { era: number; mode: Mode; reason: string }[];
}

interface Forecast {
  name: string;
  time: number;
  resolved: boolean;
  defects: number | null;
  auc: Ratio;
  shares?: { lines: number; found: Ratio }[] | null;
}

interface Pooled {
  forecasts: number;
  from: number;
  to: number;
  summary: string;
  curve: { lines: number; found: Ratio; size: Ratio }[];
}

interface Verdict {
  summary: string;
  compared_rows: number;
  against_size: "beats" | "no proven lead" | "worse" | "no sizes" | "per line" | "too early";
  auc: Ratio;
  auc_interval: [number, number] | null;
  size_auc: Ratio;
  size_auc_interval: [number, number] | null;
}

interface Versioned {
  id: string;
  version: number;
}

interface Placed {
  id: string;
  path: string | null;
  line: number | null;
  end_line: number | null;
}

interface Ranked extends Placed, Versioned {
  risk: Ratio;
  density: Ratio;
  size: number | null;
  why: string;
  label?: string | null;
}

interface Budget {
  used: number;
  share: Ratio;
  past: { found: Ratio; low: Ratio; high: Ratio } | null;
}

interface Finding extends Placed, Versioned {
  labeler: string;
  time: number;
  note: string | null;
  fixed_at: number | null;
  state: "open" | "changed" | "fixed" | "removed";
}

interface FolderEntry {
  name: string;
  under: string | null;
  id: string | null;
  modules: number;
  size: number | null;
  risk: Ratio;
  highest: Ratio;
  density: Ratio;
  inner?: Folders;
}

interface Folders {
  under: string;
  entries: FolderEntry[];
  omitted: number;
}

interface Measure {
  name: string;
  value: number | string | null;
  percentile: number | null;
  effect: Ratio;
}

interface GivenLabel extends Placed, Versioned {
  number: number;
  note: string | null;
  label: string;
  labeler: string | null;
  feed: string | null;
  time: number;
  audit: boolean;
  state: "holds" | "overridden" | "withdrawn";
}

interface Source {
  numbers: number[];
  /** When each lately changed line was changed, by its number. */
  changed?: ByName<number>;
  lines: [kind: number, text: string][][];
}

interface Fix {
  commit: string;
  subject: string;
  time: number;
}

interface Card extends Ranked, Pick<Project, "target" | "classes"> {
  question: string;
  news: string;
  own?: GivenLabel;
  fixes?: Fix[];
  source_note?: string;
  measures: Measure[];
  versions: { version: number; label: string | null; size: number | null }[];
  labels: GivenLabel[];
  source?: Source;
}

/** What a labeler says of a version: see clients/cards/desk.h. */
interface Said {
  label?: string;
  note?: string | null;
  skip?: boolean;
  news?: string;
}

interface Desk {
  status: Status | null;
  latest: Versioned | null;
  only_skipped: boolean;
  query: { id: string; version: number; audit: boolean; why: string } | null;
  card: Card | null;
  notice: string | null;
  notice_kind: "plain" | "done" | "held" | "unsure" | "failed";
  idle: string | null;
  answered: number;
  labelled: number;
  lines: number;
}

interface Distribution {
  count: number;
  quantiles?: number[] | null;
  shares?: ByName<number>;
}

interface ComparedMeasure {
  name: string;
  type: "numeric" | "discrete";
  test: Distribution;
  reference: ByName<Distribution>;
  percentiles: ByName<Ratio>;
  outside: number;
  distance: Ratio;
  unseen: ByName<number>;
}

interface Comparison {
  test: number;
  reference: number;
  classes: ByName<number>;
  predicted: ByName<number>;
  target: string;
  measures: ComparedMeasure[];
  modules: {
    id: string;
    risk: Ratio;
    nearest: { id: string; class: string | null }[];
    outside: string[];
  }[];
}

interface Replies {
  status: Status;
  report: ProjectReport;
  next: { modules: Ranked[]; matched: number; budget?: Budget };
  project: Project;
  forecasts: { forecasts: Forecast[]; pooled: Pooled | null; pooled_year: Pooled | null };
  findings: { findings: Finding[]; total: number };
  folders: Folders;
  compare: Comparison;
  labels: { labels: GivenLabel[]; skips: (Placed & Versioned)[] };
  card: Card;
  visitor: { labeler: string };
  "desk/open": Desk;
  "desk/answer": Desk;
  "desk/ahead": Desk;
  "desk/undo": Desk;
  "desk/unskip": Desk;
  "desk/leave": Desk;
}

/** One of the page's tabs. */
interface View {
  title: string;
  element: HTMLElement;
  /** Called when it is shown, and whenever the project or the address changes. */
  refresh(status: Status): Promise<void>;
  /** Whether it had a use for the key. */
  press?(key: string): boolean;
}
