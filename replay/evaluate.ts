// The value of an expression at a position. None of the program's code runs: the engine evaluates the expression over
// stand-ins, which read the recording. What that does not hold is refused, and is never taken to be `undefined`.
import { refuse } from '../support/problem.ts';
import { lacks, StandIns } from './stand-ins.ts';
import { partsOf, variableNamed, type Held, type Viewpoint } from './values.ts';

const NAME = String.raw`[\p{ID_Start}$_][\p{ID_Continue}$]*`;
const ACCESSOR = String.raw`!?\??\.(#?${NAME})|\[(\d+|"(?:[^"\\]|\\["\\bfnrt])*")\]`;
const PATH = new RegExp(`^(${NAME})((?:${ACCESSOR})*)$`, 'u');

/** A path is followed in the recording itself, which also tells what wrote its value. Nothing for any other expression. */
export function followPath(viewpoint: Viewpoint, expression: string): Held | undefined {
  const [, root, accessors] = PATH.exec(expression.trim()) ?? [];
  let held = root === undefined ? undefined : variableNamed(viewpoint, root);
  for (const [, name, literal] of held ? accessors.matchAll(new RegExp(ACCESSOR, 'gu')) : []) {
    const key = name ?? String(JSON.parse(literal.replace(/^0+(?=\d)/, '')));
    // Of a long string, the recording has the start and the length.
    if (held?.value?.type === 'string' && key === 'length')
      held = { name: key, value: { type: 'primitive', value: held.value.length }, origin: held.origin };
    else held = held && partsOf(viewpoint, held)?.parts.find((part) => part.name === key && part.path !== undefined);
  }
  return held;
}

/** What an expression gives: something that the program held, or else something worked out from that. */
export type Result = { held: Held; text?: undefined } | { held?: undefined; text: string };

export class Expression {
  readonly text: string;
  readonly #run: (this: unknown, scope: object) => unknown;
  readonly #usesThis: boolean;

  /** Throws a WhysliceError if it is no JavaScript. */
  constructor(text: string) {
    this.text = text.trim();
    this.#usesThis = /\bthis\b/.test(text);
    // A private name is allowed only inside its class, and `!` only in TypeScript. Strings stay as they are.
    const code = this.text.replace(
      /(["'])(?:\\.|(?!\1).)*\1|(\?)?\.(#[\w$]+)|(?<=[\w$)\]])!(?=[.[])/g,
      (all, quote?: string, optional?: string, name?: string) =>
        quote ? all : name ? `${optional ? '?.' : ''}["${name}"]` : '',
    );
    try {
      this.#run = new Function('scope', `with (scope) return (${code}\n);`) as (scope: object) => unknown;
    } catch (error) {
      refuse('usage', `\`${this.text}\` is no JavaScript expression: ${(error as Error).message}`);
    }
  }

  #evaluate(viewpoint: Viewpoint, standIns: StandIns): unknown {
    const receiver = this.#usesThis ? (variableNamed(viewpoint, 'this') ?? lacks('`this`')) : undefined;
    return this.#run.call(receiver && standIns.of(receiver), standIns.scope);
  }

  /** Throws a WhysliceError if the recording lacks what it needs. Any other error is the expression's own. */
  holdsAt(viewpoint: Viewpoint): boolean {
    return Boolean(this.#evaluate(viewpoint, new StandIns(viewpoint)));
  }

  /** Throws as `holdsAt` does. */
  resultAt(viewpoint: Viewpoint): Result {
    const held = followPath(viewpoint, this.text);
    if (held !== undefined) return { held };
    const standIns = new StandIns(viewpoint);
    const result = this.#evaluate(viewpoint, standIns);
    const recorded = standIns.heldBy(result);
    return recorded ? { held: recorded } : { text: standIns.show(result) };
  }
}
