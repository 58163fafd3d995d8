// What the outcome that a predicate did not have could have written.
import { groupBy } from '../../analysis/group-by.ts';
import type { Span } from '../../analysis/trace/format.ts';
import type { Located } from '../../analysis/trace/trace.ts';
import { isLoop, parentOf, spanOf, targetsOf, walk, type Node } from '../../instrument/ast.ts';
import type { Aliases, Definition } from './aliases.ts';
import type { Location, Locations } from './locations.ts';
import type { Syntax } from './syntax.ts';

/** For each location, the text of some code that writes it. */
export type Writes = Map<Location, string>;

const isIn = ([start, end]: Span, [from, to]: Span): boolean => from <= start && end <= to;

/** The stretches of code of which a predicate enters at most one. */
function armsOf(syntax: Syntax, { site }: Located): Span[] {
  const test = syntax.nodeAt(site.span);
  const owner = test && parentOf(test);
  if (site.name === 'for-of' || site.name === 'for-in') {
    let loop = syntax.nodeAt(site.inputs.flat()[0]);
    while (loop !== undefined && !isLoop(loop)) loop = parentOf(loop);
    return loop ? [spanOf(loop)] : [];
  }
  if (owner === undefined || site.name === '?.') return [];
  if (owner.type === 'IfStatement' || owner.type === 'ConditionalExpression')
    return [owner.consequent, owner.alternate].flatMap((arm) => (arm ? [spanOf(arm)] : []));
  if (owner.type === 'ForStatement' || owner.type === 'WhileStatement') return [[site.span[1], owner.end]];
  if (owner.type === 'LogicalExpression') return [spanOf(owner.right)];
  return [];
}

export class Untaken {
  readonly #aliases: Aliases;
  readonly #locations: Locations;
  readonly #syntaxOf: (located: Located) => Syntax | undefined;
  readonly #governed: Map<number, { located: Located }[]>;
  readonly #arms = new Map<number, Span[]>();
  readonly #known = new Map<number, Writes>();
  readonly #bodies = new Map<Node, { writes: Writes; callees: Definition[] }>();

  /** `sites` are as they ran. */
  constructor(
    sites: Located[],
    syntaxOf: (located: Located) => Syntax | undefined,
    aliases: Aliases,
    locations: Locations,
  ) {
    this.#aliases = aliases;
    this.#locations = locations;
    this.#syntaxOf = syntaxOf;
    const pairs = sites.flatMap((located) => {
      const { guards, firstSite } = located.file.source;
      const matters = /^(write|call|predicate|catch)$/.test(located.site.kind);
      return matters ? guards[located.site.guard].map((index) => ({ guard: firstSite + index, located })) : [];
    });
    this.#governed = groupBy(pairs, ({ guard }) => guard);
  }

  /** Adds what one node writes itself, and returns the functions that it may call. */
  #add(syntax: Syntax, node: Node, target: Node | undefined, writes: Writes): Definition[] {
    const add = (locations: Location[], named: Node): void =>
      locations.forEach((location) => writes.has(location) || writes.set(location, syntax.textOf(named)));
    if (target !== undefined) add(this.#locations.writtenAt(syntax, target), target);
    if (node.type !== 'CallExpression' && node.type !== 'NewExpression') return [];
    const changed = node.type === 'CallExpression' ? this.#locations.changedBy(node) : undefined;
    if (changed !== undefined) add(this.#locations.contentsOf(syntax.holdersOf(changed), false), changed);
    return [node.callee, ...node.arguments].flatMap((each) => this.#aliases.functionsOf(syntax, each));
  }

  /** Each call has variables of its own, so those are left out. */
  #bodyOf({ syntax, node: fn }: Definition): { writes: Writes; callees: Definition[] } {
    if (this.#bodies.has(fn)) return this.#bodies.get(fn)!;
    const body = { writes: new Map() as Writes, callees: [] as Definition[] };
    walk(fn, (node) => {
      const isLocal = (target: Node): boolean => {
        const start = target.type === 'Identifier' ? syntax.bindingOf(target)?.start : undefined;
        return start !== undefined && fn.start <= start && start < fn.end;
      };
      for (const target of assignedBy(node)) if (!isLocal(target)) this.#add(syntax, target, target, body.writes);
      body.callees.push(...this.#add(syntax, node, undefined, body.writes));
    });
    this.#bodies.set(fn, body);
    return body;
  }

  #writesOf(sites: Located[]): Writes {
    const writes: Writes = new Map();
    const callees = new Map<Node, Definition>();
    const call = (all: Definition[]): void => all.forEach((each) => callees.set(each.node, each));
    for (const located of sites) {
      const { kind, span, target, name } = located.site;
      const syntax = this.#syntaxOf(located)!;
      const node = syntax.nodeAt(kind === 'write' && name !== 'delete' ? target : span);
      if (node === undefined || (kind !== 'write' && kind !== 'call')) continue;
      // A declaration makes a new variable.
      const isNew = node.type === 'Identifier' && syntax.bindingOf(node)?.start === node.start && !isVar(node);
      const written = kind === 'call' || isNew ? undefined : node.type === 'UnaryExpression' ? node.argument : node;
      call(this.#add(syntax, node, written, writes));
    }
    for (const definition of callees.values()) {
      const body = this.#bodyOf(definition);
      for (const [location, text] of body.writes) if (!writes.has(location)) writes.set(location, text);
      call(body.callees);
    }
    return writes;
  }

  /** `next` is the site of the step after this instance, which tells the arm that it entered. */
  of(predicate: Located, next: Located | undefined): Writes {
    const syntax = this.#syntaxOf(predicate);
    if (!this.#arms.has(predicate.id)) this.#arms.set(predicate.id, syntax ? armsOf(syntax, predicate) : []);
    const arms = this.#arms.get(predicate.id)!;
    const taken = next?.file === predicate.file ? arms.findIndex((arm) => isIn(next.site.span, arm)) : -1;
    const key = 3 * predicate.id + taken + 1;
    if (this.#known.has(key)) return this.#known.get(key)!;

    const governed = new Set(syntax ? [predicate] : []);
    for (const { id } of governed) for (const { located } of this.#governed.get(id) ?? []) governed.add(located);
    // Past an arm, the predicate governs code only because the arm may jump over it.
    const isUntaken = ({ site }: Located): boolean =>
      taken >= 0 ? !isIn(site.span, arms[taken]) : arms.length === 0 || arms.some((arm) => isIn(site.span, arm));
    const writes = this.#writesOf([...governed].filter(isUntaken));
    this.#known.set(key, writes);
    return writes;
  }
}

function isVar(node: Node): boolean {
  const parent = parentOf(node);
  return parent !== undefined && (parent.type === 'VariableDeclaration' ? parent.kind === 'var' : isVar(parent));
}

function assignedBy(node: Node): Node[] {
  if (node.type === 'AssignmentExpression') return targetsOf(node.left);
  const isChange = node.type === 'UpdateExpression' || (node.type === 'UnaryExpression' && node.operator === 'delete');
  return isChange ? [node.argument] : [];
}
