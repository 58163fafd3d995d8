// An expression, rewritten, and the steps that take its value.
//
// The sketches in this folder shorten the generated names. `a$` holds the origin of the variable `a`. `v` and `d` are
// temporaries for a value and an origin, and `c` is the step that governs the code. A word in capitals is the header of
// a site, so `step(WRITE, c, v, a$)` records a write with one input, and evaluates to the new step. The checks for an
// object that an operator converts are left out.
import type { Span } from '../../trace/format.ts';
import { childrenOf, isFunction, isTypeOnly, spanOf, type Node } from '../ast.ts';
import { probe, type Context, type SiteDetails, type Variant } from './context.ts';
import { foldedStep } from './folding.ts';

export interface Use {
  /** Code for an origin, valid once the value has been evaluated. */
  origin: string;
  spans: Span[];
  /** Whether later code may change it, as it may a variable's shadow. */
  volatile?: boolean;
}

export interface Traced {
  /** Expressions to run first, in order. All steps are here, so that long chains stay flat. */
  before: string[];
  /** The value, in a form that needs no parentheses. */
  code: string;
  uses: Use[];
  /** The lines of the tokens that no step has claimed yet. */
  lines: number[];
  /** Set if evaluating `code` twice does no harm: it is a constant or temporary, or a variable that may change or not. */
  atom?: 'fixed' | 'stable' | 'variable';
  /** Whether it may leave the origin of a conversion for the next step. */
  converts?: boolean;
  isPrimitive?: boolean;
}

/** How much an expression does beside computing its value. */
export const Effects = { None: 0, Steps: 1, Writes: 2 } as const;

const WRITING = /^(Call|New|Assignment|Update|Await|Yield|TaggedTemplate|Import|Class)Expression$|^JSX|^SpreadElement$/;
const STEPPING = /^(Member|Object|Array|Logical|Conditional|Sequence|Chain)Expression$/;

export function effectsOf(context: Context, node: Node): number {
  let effects = context.effects.get(node);
  if (effects !== undefined) return effects;
  const operator = 'operator' in node ? node.operator : '';
  const steps = STEPPING.test(node.type) || operator === 'in' || context.watchesOf(node, 'value').length > 0;
  effects = WRITING.test(node.type) || operator === 'delete' ? Effects.Writes : steps ? Effects.Steps : Effects.None;
  if (effects !== Effects.Writes && !isFunction(node) && !isTypeOnly(node)) {
    for (const child of childrenOf(node)) effects = Math.max(effects, effectsOf(context, child));
  }
  context.effects.set(node, effects);
  return effects;
}

export const sequence = (parts: string[]): string => (parts.length === 1 ? parts[0] : `(${parts.join(',')})`);
export const inline = ({ before, code }: Traced): string => sequence([...before, code]);

/** The code that evaluates an expression whose value is not needed. */
export const discard = ({ before, code, atom }: Traced): string[] => (atom === 'fixed' ? before : [...before, code]);

export function leaf(context: Context, node: Node, code: string, more: Partial<Traced> = {}): Traced {
  return { before: [], code, uses: [], lines: [context.lineAt(node.start)], ...more };
}

/** A value that a step has left in two temporaries. */
export function stepped(before: string[], code: string, origin: string, node: Node | Span, line: number): Traced {
  return {
    before,
    code,
    uses: [{ origin, spans: [Array.isArray(node) ? node : spanOf(node)] }],
    lines: [line],
    atom: 'fixed',
  };
}

function spill(context: Context, value: Traced): void {
  const temporary = context.fn.value();
  value.before.push(`${temporary}=${value.code}`);
  value.code = temporary;
  value.atom = 'fixed';
}

/** Makes the value safe to mention more than once. */
export function hold(context: Context, value: Traced): Traced {
  if (value.atom === undefined) spill(context, value);
  return value;
}

/** Evaluates the value now, and keeps it and its origins safe from code with the given effects. */
export function pin(context: Context, value: Traced, later: number): Traced {
  if (later === Effects.None) return value;
  // Even a read can change a variable, through a getter. A stable one must still throw early if it is not initialised.
  if (value.atom !== 'fixed' && (value.atom !== 'stable' || later === Effects.Writes)) spill(context, value);
  const keep = (origin: string): string => {
    const temporary = context.fn.origin();
    value.before.push(`${temporary}=${origin}`);
    return temporary;
  };
  if (later === Effects.Writes) {
    value.uses = value.uses.map((use) => (use.volatile ? { origin: keep(use.origin), spans: use.spans } : use));
  }
  if (value.converts && !context.folds) value.uses.push({ origin: keep(probe('taken')), spans: [] });
  value.converts = false;
  return value;
}

/** Joins values that were pinned in order into one, around `code`. It reuses the first, to stay linear on chains. */
export function combine(parts: Traced[], code: string, more: Partial<Traced> = {}): Traced {
  const { before, uses, lines } = parts[0] ?? { before: [], uses: [], lines: [] };
  for (const part of parts.slice(1)) {
    for (const each of part.before) before.push(each);
    for (const use of part.uses) uses.push(use);
    for (const line of part.lines) if (line !== lines.at(-1)) lines.push(line);
  }
  return { before, code, uses, lines, converts: parts.some((part) => part.converts), ...more };
}

export function distinct(uses: Use[]): Use[] {
  const byOrigin = new Map<string, Use>();
  for (const { origin, spans, volatile } of uses) {
    if (!byOrigin.has(origin)) byOrigin.set(origin, { origin, spans: [], volatile });
    byOrigin.get(origin)!.spans.push(...spans);
  }
  return [...byOrigin.values()];
}

/** All the origins of a value as one. */
export function single({ uses }: Pick<Traced, 'uses'>): Use {
  const all = distinct(uses);
  const origins = all.map(({ origin }) => origin);
  const joined = origins.length === 2 ? probe('join', ...origins) : probe('joinAll', `[${origins.join()}]`);
  return { origin: origins.length > 1 ? joined : (origins[0] ?? '0'), spans: all.flatMap(({ spans }) => spans) };
}

export interface StepDetails extends SiteDetails {
  /** Inputs that say which object and key are touched. */
  addresses?: Use[];
}

/** Code that makes a step from a held value, and evaluates to it. */
export function step(
  context: Context,
  variant: Variant,
  node: Node | Span,
  value: Traced,
  details: StepDetails = {},
): string {
  if (context.folds)
    return foldedStep(context, variant, Array.isArray(node) ? undefined : node, value, details.addresses);
  const { addresses = [], lines = [], ...rest } = details;
  const inputs = distinct([...addresses, ...value.uses]);
  const header = context.header(variant, node, {
    ...rest,
    ...(addresses.length > 0 && { address: addresses.length }),
    lines: [...lines, ...value.lines],
    inputs: inputs.map(({ spans }) => spans),
  });
  const origins = inputs.map(({ origin }) => origin);
  const width = ([0, 1, 2, 3, 6, 12] as const).find((each) => each >= origins.length);
  if (width === undefined) return probe('stepN', header, context.control, value.code, `[${origins.join()}]`);
  return probe(
    `step${width}`,
    header,
    context.control,
    value.code,
    ...Array.from({ length: width }, (_, i) => origins[i] ?? 0),
  );
}

function watchHeader(
  context: Context,
  node: Node,
  criterion: number,
  lines: number[],
  spans: Span[],
  target?: Span,
): string {
  return context.header({ kind: 'watch', name: `${criterion}` }, node, {
    target,
    lines: [context.lineAt(node.start), ...lines],
    inputs: [spans, []],
  });
}

/** Adds the watches that criteria have put on an expression. */
export function watched(context: Context, node: Node, value: Traced): Traced {
  for (const [criterion, { condition }] of context.watchesOf(node, 'value')) {
    const { origin, spans } = single(hold(context, value));
    value.before.push(
      probe(
        'watch',
        watchHeader(context, node, criterion, value.lines, spans),
        context.control,
        value.code,
        origin,
        ...(condition ? [condition] : []),
      ),
    );
  }
  return value;
}

/** Likewise, around the step that writes to `target`. */
export function watchedWrite(context: Context, target: Node, value: string, write: string): string {
  const span: Span = target.type === 'Identifier' ? [target.start, target.start + target.name.length] : spanOf(target);
  return context
    .watchesOf(target, 'write')
    .reduce(
      (code, [criterion, { condition }]) =>
        probe(
          'watchStep',
          watchHeader(context, target, criterion, [], [], span),
          context.control,
          value,
          code,
          ...(condition ? [condition] : []),
        ),
      write,
    );
}
