// What the counters of the coverage mode stand for, and the code that raises them.
import { RUNTIME, type Span } from './format.ts';

export interface CountedStatement {
  span: Span;
  counter: number;
  /** The function around it, as an index into `functions`. */
  owner?: number;
}

export interface CountedPredicate {
  span: Span;
  /** Counts its true outcomes, and the next counter its false ones. */
  counter: number;
  /** An index into `statements`. */
  statement: number;
}

export type MutationOperator =
  | 'arithmetic'
  | 'relational'
  | 'logical'
  | 'negation'
  | 'constant'
  | 'string'
  | 'deletion'
  | 'return'
  | 'variable'
  | 'arguments'
  | 'method'
  | 'chaining';

export interface CountedMutant {
  operator: MutationOperator;
  /** What it replaces, and by what. */
  span: Span;
  text: string;
  /** Counts the evaluations of its mutation point. With `variant`, which tells the mutants of one point apart, it names the mutant. */
  counter: number;
  variant: number;
  /** An index into `statements`. */
  statement: number;
}

/** Each list is in the order of the text, with what is outside first. */
export interface CountedSource {
  /** Relative to the working directory of the run, with `/`. */
  path: string;
  text: string;
  statements: CountedStatement[];
  predicates: CountedPredicate[];
  /** Only in the mutate mode. */
  mutants: CountedMutant[];
  functions: { span: Span; name: string }[];
  /** The specifiers that it imports or requires. */
  imports: string[];
  /** Whether it has something like `it('name', () => {})` at its top level. */
  declaresTests: boolean;
}

const count = (counter: number): string => `${RUNTIME}.counters[${counter}]++`;

/** `with` is only found in sloppy code, where this expression gives the global object without naming it. */
const GLOBAL = 'function(){return this}()';
/** The property of the global object that holds the runtime from the head of a `with` until its body starts. */
export const LENT = `${RUNTIME}_lent`;

/** Each insertion can be found again without a parser, which is why a predicate's ends in a name. */
export const insertions = {
  header: (counters: number) => `${RUNTIME}.reserve(${counters});`,
  betweenStatements: (counter: number) => `;${count(counter)};`,
  beforeBody: (counter: number) => `if(${count(counter)}<0);else `,
  beforeExpression: (counter: number) => `${count(counter)}<0?0:`,
  beforePredicate: (isNullish: boolean) => `${RUNTIME}.${isNullish ? 'present' : 'truthy'}(`,
  beforeAsserted: () => `${RUNTIME}.asserted(`,
  afterAsserted: (callee: string, call: string) =>
    `,${RUNTIME},${callee},"${encodeURIComponent(call.toWellFormed())}")`,
  beforeScope: () => `${RUNTIME}.lend(`,
  afterScope: () => `,${RUNTIME},${GLOBAL})`,
  beforeScoped: () => `with(${GLOBAL}.${LENT})`,
  afterPredicate: (counter: number) => `,${RUNTIME},${counter})`,
};
