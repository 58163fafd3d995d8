// The words and tables of a trace, as docs/trace-format.md describes them.

export const FORMAT_VERSION = 3;

/** A step's id is the offset of its first word in its stream, so every dependence points backwards. */
export type StepId = number;

/**
 * Where a value came from: a step, or 0 if nothing that was traced made it. A negated id stands for the step's
 * *presence*: that it ran and what it touched, without the value. `key in o` depends on no more than that.
 */
export type Origin = number;

/** Like 0, for a slot that is known to exist: no step has written it. */
export const UNWRITTEN = 1;

/** In place of the contents, in a watch whose condition did not hold. */
export const UNMATCHED = -1;

export const presenceOf = (origin: Origin): Origin => (origin > 0 ? -origin : origin);

/** A record is `[site << 4 | arity, control parent, ...inputs]`. */
export const ARITY_BITS = 4;
export const ARITY_MASK = 15;
/** With this arity, the true number of inputs is in the word before them. */
export const COUNTED = 15;
/** Streams open with two words of padding, so that no step has the id 0 or 1. */
export const FIRST_STEP = 2;

/** Sites that stand for no source text. */
export const Synthetic = {
  /** Bundles its parents. */
  Join: 1,
  /** A value that a built-in made or moved. It belongs to its call, which is in the control word. */
  Builtin: 2,
  /** Like Builtin, for a callee that has no model. */
  Approximate: 3,
  /** Like Builtin, for the text that `JSON.stringify` made. */
  Serialized: 4,
  /** The way that a text took to `JSON.parse`. Inputs: the text, and the Serialized step that it is believed to be. */
  Carried: 5,
  /** Stands for all the steps that a moving window has dropped. */
  Expired: 6,
  /** What a call into a package gives back. Inputs: the value's own origin, and all that the package has looked at. */
  Folded: 14,
  /** A value that a package passes on or keeps. It belongs to the program's call, which its control word leads to. */
  Inside: 15,
} as const;

/**
 * What lies behind an Approximate step, and may hold causes that no step shows. The step has as many empty inputs after
 * its second as this number says, so a reader that knows nothing of boundaries finds the same slice.
 */
export const Boundary = {
  /** A package, or any other code that is not traced. */
  Untraced: 0,
  /** Nothing: the callee keeps no state of its own. */
  None: 1,
  File: 2,
  Network: 3,
  Process: 4,
  Thread: 5,
  /** A stream, or an emitter of events. */
  Events: 6,
  Spy: 7,
  /** An export of a file that is not traced. */
  Module: 8,
  /** Untraced code that has called a function of the program's, with no call that was seen to hand it over. */
  Caller: 9,
  /** A database or a cache. The first input is an equal value that went in, which this one is taken to be. */
  Store: 10,
} as const;
export type Boundary = (typeof Boundary)[keyof typeof Boundary];
/** The inputs of an Approximate step that are not there for its boundary. */
export const APPROXIMATE_INPUTS = 2;

export const FIRST_SITE = 16;
/** The sites of code that `Function` has made are negative. A trace has no table for them, so they count as synthetic. */
export const FIRST_GENERATED_SITE = -(2 ** 26);
/** Likewise those of packages, which come before them. */
export const FIRST_PACKAGE_SITE = -(2 ** 27) + 1;

/** The global that holds the probes. Every name that the instrumenter makes up starts with it. */
export const RUNTIME = '$$w';
/** Each probe of the trace mode is a global too, by this and its name. A call then needs one load less. */
export const PROBE_PREFIX = `${RUNTIME}_`;
/** In a traced function's text, its tag is the argument of the first probe that starts like this. */
export const ENTRY_MARK = `${PROBE_PREFIX}enter`;

/** What instrumented code gives as the path of that module. */
export const THREADS = 'node:worker_threads';

/** A function's tag is `site << 4 | flags`. */
export const FunctionFlag = { Async: 1, Generator: 2, Constructor: 4, Conversion: 8 } as const;

/** What a call looks like by its syntax. */
export const Role = {
  None: 0,
  /** `expect(a)`, and the `.toBe(b)` after it */
  Subject: 1,
  Matcher: 2,
  /** `assert.equal(a, b)` */
  Assertion: 3,
  /** `a.should.equal(b)` */
  Should: 4,
  /** `it('name', () => {})` */
  Declaration: 5,
} as const;
export type Role = (typeof Role)[keyof typeof Role];

/** Offsets into a source's text: start and end. */
export type Span = [start: number, end: number];

/** In a site's `quote`, these stand for the value as V8 describes it, and for `null` or `undefined`. */
export const DESCRIBED = '\u0001';
export const NULLISH = '\u0002';
/** What follows this, if anything, is the whole message for `null` and `undefined`. */
export const NULLISH_FORM = '\u0003';

/** The syntax that a predicate comes from. `default` tests whether a pattern's default value is needed. */
export type PredicateKind =
  'if' | 'while' | 'for' | 'for-of' | 'for-in' | 'case' | '?:' | '&&' | '||' | '??' | '?.' | 'default';

/** What sets each kind of site apart. A trace stores that in one field, `name`. */
export type SiteVariant =
  | { kind: 'read' | 'value' | 'return' | 'yield' | 'throw' | 'catch' | 'jump' }
  /** `tag` is for the tag of a JSX element, and `jsx` for one of its attributes or children. */
  | { kind: 'element'; name?: 'tag' | 'jsx' }
  | { kind: 'predicate'; name: PredicateKind }
  | { kind: 'write'; name?: 'delete' }
  /** An `optional` one has a step only while values are kept, and so puts no line in a slice. */
  | { kind: 'parameter'; name?: 'optional' }
  /** `function` is for a function that is written in the call. */
  | { kind: 'argument'; name?: 'function' }
  /** `iterator` is for the start of an iteration. Any other name describes syntax that is traced as one call. */
  | { kind: 'call'; name?: string }
  /** The name is the index of its criterion. */
  | { kind: 'watch'; name: `${number}` }
  /** These own other sites, and have no steps. */
  | { kind: 'function' | 'class'; name?: string };

export type Site = SiteFields & SiteVariant;
export type SiteKind = Site['kind'];

export interface SiteFields {
  span: Span;
  /** The lines of the tokens that this site evaluates itself. The first is where it is reported. */
  lines: number[];
  /** The statement, or the head of the compound statement, that holds it. */
  statement: Span;
  /** For each input of its steps, the places where that input is used. */
  inputs: Span[][];
  /** How many leading inputs say which object and key is touched. */
  address?: number;
  /** What is written, or called. */
  target?: Span;
  /** The expression whose value a step records, if that is not the whole site. */
  operand?: Span;
  /** How V8 would quote this site in a TypeError. */
  quote?: string;
  /** The site of the enclosing function, as an index into the source's sites. */
  owner?: number;
  /** Never saved: set on a site of a built file that its source map does not cover. */
  isMadeUp?: boolean;
  /** Its static control dependences, as an index into the source's `guards`. */
  guard: number;
}

export interface Source {
  /** Relative to the working directory of the run, with `/`. */
  path: string;
  text: string;
  /** Site `n` of the run is `sites[n - firstSite]`. */
  firstSite: number;
  sites: Site[];
  /** Lists of predicates, as indexes into `sites`. */
  guards: number[][];
}

/** The value log is made of records of four words: `[subject, tag, low, high]`. */
export const VALUE_WORDS = 4;

export const Tag = {
  Undefined: 0,
  Null: 1,
  False: 2,
  True: 3,
  Number: 4,
  String: 5,
  BigInt: 6,
  Symbol: 7,
  Object: 8,
  /** A getter, which is never fired, or a deleted entry. */
  Accessor: 9,
  Absent: 10,
  /** Starts an object's entries afresh. `low` is its label, `high` its ObjectKind. */
  Describe: 16,
  /** Sets an entry. `low` is its origin, `high` its EntryKind. The key and the value follow. */
  Entry: 17,
  /** Drops `low` elements of an array from index `high` on, or with a negative number makes room for more there. */
  Shift: 18,
  /** `low` is a step that may have changed any entry. */
  Clobber: 19,
} as const;

export const ObjectKind = { Object: 0, Array: 1, Map: 2, Set: 3, Opaque: 4 } as const;
export type ObjectKind = (typeof ObjectKind)[keyof typeof ObjectKind];

/** A member is an entry of a Map or Set. A hidden entry counts as contents but is left out of previews. */
export const EntryKind = { Property: 0, Member: 1, Hidden: 2 } as const;
export type EntryKind = (typeof EntryKind)[keyof typeof EntryKind];

/** The key of a hidden entry starts with this if it stands for environment variables that the program does not name. */
export const WITHHELD = '[[withheld]]';

/** What one thread of one process writes. */
export const STREAM_PARTS = ['steps', 'values', 'text', 'notes'] as const;
export type StreamPart = (typeof STREAM_PARTS)[number];

export interface Ending {
  exitCode: number | null;
  signal: string | null;
}
