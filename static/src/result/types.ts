// The server's answers about tests and submissions, as docs/api.md describes them.

export type Verdict =
  | "passed"
  | "wrong_answer"
  | "runtime_error"
  | "time_limit"
  | "memory_limit"
  | "output_limit"
  | "compile_error"
  | "skipped";

export interface Explanation {
  diagnostics?: {
    file: string;
    line: number;
    column?: number;
    severity: "error" | "warning";
    message: string;
  }[];
  cause?: string;
}

/** What a result says of the program itself, apart from any test. */
export interface Judged extends Explanation {
  broken_rules?: { rule: string; file?: string; line?: number; column?: number }[];
  rule_penalty?: number;
  notebook?: RanNotebook;
}

export interface RanNotebook {
  name: string;
  cells: {
    type: string;
    source: string;
    attachments?: unknown;
    role?: string;
    outputs?: unknown[];
  }[];
}

export interface TestResult extends Explanation {
  name: string;
  verdict: Verdict;
  hidden: boolean;
  points: number;
  earned_points: number;
  actual_output: string;
  input?: string;
  expected_output?: string;
  transcript?: string;
  call?: string;
  expected?: string;
  returned?: string;
  case?: string;
  search?: { inputs: number; shrinks?: number; per_student?: boolean; summary: string };
  stderr?: string;
  message?: string;
  near_miss?: string;
  group?: string;
  partial?: boolean;
  note?: string;
  staff_message?: string;
  rule?: string;
  comparison?: string;
  expected_label?: string;
  code?: string;
  arguments?: string;
  files?: FileResult[];
  cpu_time?: number;
  memory_used?: number;
  steppable?: boolean;
}

export interface FileResult {
  name: string;
  given?: boolean;
  content: string;
  actual?: string;
  missing?: boolean;
  wrong?: boolean;
}

export interface GroupResult {
  name: string;
  group?: string;
  scoring: "sum" | "all" | "min" | "max" | "average";
  points: number;
  earned_points: number;
  passed: boolean;
  needs?: string;
}

export interface Result extends Judged {
  score: number;
  passed: boolean;
  earned_points: number;
  total_points: number;
  passed_tests: number;
  total_tests: number;
  hints: string[];
  groups?: GroupResult[];
  compile_output?: string;
  tests: TestResult[];
}

/** What a student gets in place of a result until its hidden tests are released. */
export interface Withheld extends Judged {
  until?: string;
  compile_output?: string;
  tests: TestResult[];
}

export interface Submission {
  id: number;
  attempt: number;
  submitted_at: string;
  /** Its place in the queue, until its grading starts. */
  place?: number;
  status: "queued" | "graded" | "held";
  result?: Result;
  withheld?: Withheld;
  /** There were no tests, so there is no result. */
  untested?: boolean;
  notebook?: RanNotebook;
  awaits_mark?: boolean;
  /** It is an exam's last draft, or late edits that were accepted. */
  collected?: boolean;
  late_days: number;
  late_penalty: number;
  counted_score?: number;
}
