// What `evaluate` measured, as plain data.

export const CUTOFFS = [1, 3, 5, 10] as const;
export type Cutoff = (typeof CUTOFFS)[number];

const CONSTRUCTS = [
  'assignment',
  'conditional',
  'expression',
  'loop',
  'call',
  'function declaration',
  'object instantiation',
  'return',
  'variable',
  'type',
] as const;
export type Construct = (typeof CONSTRUCTS)[number];
export type Action = `${'add' | 'remove' | 'change'} ${Construct}`;
export const ACTIONS = CONSTRUCTS.flatMap((each): Action[] => [`add ${each}`, `remove ${each}`, `change ${each}`]);

export const PATTERNS = [
  'block removal',
  'code move',
  'conditional block',
  'constant change',
  'copy-paste',
  'arithmetic expression',
  'logic expression',
  'API fix',
  'initialisation fix',
  'missing computation',
  'missing null check',
  'single line',
  'wrong reference',
  'wrap',
  'unwrap',
  'unclassified',
] as const;
export type Pattern = (typeof PATTERNS)[number];

export interface FileLine {
  file: string;
  line: number;
}

export interface Fault extends FileLine {
  /** The line on which its statement starts, if that is another. */
  statement?: number;
}

export interface Repair {
  actions: Action[];
  patterns: Pattern[];
  /** Whether whole files were compared, or for some file only what the diff shows of it. */
  from: 'source' | 'hunks';
}

export interface Measures {
  /** Null if no faulty line is ranked and the number of statements is unknown. */
  einspect: number | null;
  /** Whether the technique lists a faulty line. */
  ranked: boolean;
  /** Null without the number of statements. */
  exam: number | null;
  /** Null without a dependence graph. */
  tScore: number | null;
}

export interface EvaluatedBug {
  id: string;
  faults: Fault[];
  /** Null without a diff of JavaScript or TypeScript. */
  repair: Repair | null;
  techniques: Record<string, Measures>;
}

export interface Accuracy {
  technique: string;
  /** How many bugs have a ranking by this technique. */
  bugs: number;
  /** How many of them have an Einspect of at most 1, 3, 5 and 10. */
  einspectAt: Record<Cutoff, number>;
  /** Means over the bugs that have the measure. */
  exam: number | null;
  tScore: number | null;
}

/** The bugs whose fix has one action or pattern. */
export interface Kind {
  name: string;
  bugs: number;
  techniques: Accuracy[];
}

export interface EvaluationData {
  version: 1;
  techniques: Accuracy[];
  /** The most common first. */
  byAction: Kind[];
  byPattern: Kind[];
  bugs: EvaluatedBug[];
}
