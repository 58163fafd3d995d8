// What the outcome that a predicate did not have could have written.
import { isLoop, parentOf, spanOf, type Node } from '../../instrument/ast.ts';
import { getOrInsert, groupBy } from '../../support/maps.ts';
import type { Writes } from '../../trace/facts.ts';
import type { Span } from '../../trace/format.ts';
import { isDeletion, isIteratingLoop, isPredicate } from '../../trace/sites.ts';
import { contains } from '../../trace/spans.ts';
import type { Located } from '../../trace/trace.ts';
import type { Effects } from './effects.ts';
import type { Syntax } from './syntax.ts';

/** The stretches of code of which a predicate enters at most one. */
function armsOf(syntax: Syntax, { site }: Located): Span[] {
  const test = syntax.nodeAt(site.span);
  const owner = test && parentOf(test);
  if (isIteratingLoop(site)) {
    let loop = syntax.nodeAt(site.inputs.flat()[0]);
    while (loop !== undefined && !isLoop(loop)) loop = parentOf(loop);
    return loop ? [spanOf(loop)] : [];
  }
  if (owner === undefined || isPredicate(site, '?.')) return [];
  if (owner.type === 'IfStatement' || owner.type === 'ConditionalExpression')
    return [owner.consequent, owner.alternate].flatMap((arm) => (arm ? [spanOf(arm)] : []));
  if (owner.type === 'ForStatement' || owner.type === 'WhileStatement') return [[site.span[1], owner.end]];
  if (owner.type === 'LogicalExpression') return [spanOf(owner.right)];
  return [];
}

export class Untaken {
  readonly #effects: Effects;
  readonly #syntaxOf: (located: Located) => Syntax | undefined;
  readonly #governed: Map<number, { located: Located }[]>;
  readonly #arms = new Map<number, Span[]>();
  readonly #known = new Map<number, Writes>();

  /** `sites` are as they ran. */
  constructor(sites: Located[], syntaxOf: (located: Located) => Syntax | undefined, effects: Effects) {
    this.#effects = effects;
    this.#syntaxOf = syntaxOf;
    const pairs = sites.flatMap((located) => {
      const { guards, firstSite } = located.file.source;
      const matters = /^(write|call|predicate|catch|throw)$/.test(located.site.kind);
      return matters ? guards[located.site.guard].map((index) => ({ guard: firstSite + index, located })) : [];
    });
    this.#governed = groupBy(pairs, ({ guard }) => guard);
  }

  /** `thrown` are the `throw` statements that the outcome which was had leads to. */
  #writesOf(sites: Located[], thrown: Located[]): Writes {
    const gathering = this.#effects.gather();
    for (const located of [...sites, ...thrown]) {
      const { kind, span, target } = located.site;
      const syntax = this.#syntaxOf(located)!;
      const node = syntax.nodeAt(kind === 'write' && !isDeletion(located.site) ? target : span);
      if (node === undefined) continue;
      if (kind === 'throw') gathering.addThrow(node, thrown.includes(located));
      if (kind === 'call') gathering.addCall(syntax, node);
      // A declaration makes a new variable.
      const isNew = node.type === 'Identifier' && syntax.bindingOf(node)?.start === node.start && !isVar(node);
      if (kind === 'write' && !isNew)
        gathering.addWrite(syntax, node.type === 'UnaryExpression' ? node.argument : node);
    }
    return gathering.finish();
  }

  #cancelledBy(call: Located, syntax: Syntax | undefined): Writes {
    return getOrInsert(this.#known, 3 * call.id, () => this.#writesOf(syntax ? [call] : [], []));
  }

  /** `next` is the site of the step after this instance, which tells the arm that it entered. */
  of(predicate: Located, next: Located | undefined): Writes {
    const syntax = this.#syntaxOf(predicate);
    if (predicate.site.kind === 'call') return this.#cancelledBy(predicate, syntax);
    const arms = getOrInsert(this.#arms, predicate.id, () => (syntax ? armsOf(syntax, predicate) : []));
    const taken = next?.file === predicate.file ? arms.findIndex((arm) => contains(arm, next.site.span)) : -1;
    const key = 3 * predicate.id + taken + 1;
    if (this.#known.has(key)) return this.#known.get(key)!;

    const governed = new Set(syntax ? [predicate] : []);
    for (const { id } of governed) for (const { located } of this.#governed.get(id) ?? []) governed.add(located);
    // Past an arm, the predicate governs code only because the arm may jump over it.
    const isUntaken = ({ site }: Located): boolean =>
      taken >= 0
        ? !contains(arms[taken], site.span)
        : arms.length === 0 || arms.some((arm) => contains(arm, site.span));
    const direct = (this.#governed.get(predicate.id) ?? []).map(({ located }) => located);
    const thrown = syntax ? direct.filter((each) => each.site.kind === 'throw' && !isUntaken(each)) : [];
    const writes = this.#writesOf([...governed].filter(isUntaken), thrown);
    this.#known.set(key, writes);
    return writes;
  }
}

function isVar(node: Node): boolean {
  const parent = parentOf(node);
  return parent !== undefined && (parent.type === 'VariableDeclaration' ? parent.kind === 'var' : isVar(parent));
}
