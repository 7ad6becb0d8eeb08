// What the page is sent. docs/protocol.md and docs/compare.md give the fields' meanings.

type Mode = "commissioning" | "management";
type Ratio = number | null;
type ByName<Value> = Record<string, Value>;

interface Status {
  mode: Mode;
  evidence: { summary: string; progress: number };
  rows: number;
  labelled: number;
  pool: number;
  incomplete: number;
  leased: number;
  reference: number;
  classes: ByName<number>;
  target: string;
  eras: number;
  feeds: ByName<{ next_seq: number; gaps: number; lost: number; rows: number; time: number }>;
}

type Scores = Record<"a" | "b" | "c" | "d", number> & Record<ScoreName, Ratio>;
type ScoreName = "pd" | "pf" | "g" | "auc";

interface Scored {
  tested: number;
  learners: ByName<{ classes: ByName<Scores>; model?: string }>;
}

interface ProjectReport extends Scored {
  target: string;
  learner: string;
  fair: Scored;
  verdict: Verdict;
  history: (Scored & { first_era: number; last_era: number })[];
  switches: { era: number; mode: Mode; reason: string }[];
}

interface Verdict {
  summary: string;
  rows: number;
  beats_random: boolean | null;
  beats_size: boolean | null;
  auc: Ratio;
  auc_interval: [number, number] | null;
  size_auc: Ratio;
  size_auc_interval: [number, number] | null;
}

interface Ranked {
  id: string;
  risk: Ratio;
  size: number | null;
  why: string;
  path: string | null;
  line: number | null;
}

interface FolderEntry {
  name: string;
  under: string | null;
  id: string | null;
  modules: number;
  size: number | null;
  risk: Ratio;
  highest: Ratio;
  /** Added by the map, for a folder that it has opened. */
  inner?: FolderEntry[];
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

interface GivenLabel {
  number: number;
  id: string;
  version: number;
  label: string;
  labeler: string | null;
  feed: string | null;
  time: number;
  audit: boolean;
  state: "holds" | "overridden" | "withdrawn";
}

interface Source {
  first: number;
  total: number;
  lines: [kind: number, text: string][][];
}

interface Card extends Ranked {
  version: number;
  label: string | null;
  removed: boolean;
  target: string;
  classes: { name: string; key: string }[];
  measures: Measure[];
  versions: { version: number; label: string | null; size: number | null }[];
  labels: GivenLabel[];
  source?: Source;
}

interface Desk {
  status: Status;
  query: { id: string; version: number; audit: boolean; why: string } | null;
  card: Card | null;
  notice: string | null;
  notice_kind: "plain" | "done" | "failed";
  idle: string | null;
  answered: number;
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
  next: { modules: Ranked[]; matched: number };
  folders: Folders;
  compare: Comparison;
  labels: { labels: GivenLabel[] };
  label: object;
  undo: object;
  card: Card;
  visitor: { labeler: string };
  "desk/open": Desk;
  "desk/answer": Desk;
  "desk/undo": Desk;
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
