// Which functions a call may run: those of its name, and those that the text hands to it through variables and arguments.
import { isFunction, unwrap, walk, type FunctionNode, type Node, type NodeOf } from '../../instrument/ast.ts';
import { getOrInsert, groupBy } from '../../support/maps.ts';
import { ADDER } from './changes.ts';
import { Reachability } from './reachability.ts';
import { flowOf, lastName, nameOfFunction, propertyOf, type Syntax } from './syntax.ts';

export interface Definition {
  syntax: Syntax;
  node: FunctionNode;
}

export type Call = NodeOf<'CallExpression' | 'NewExpression'>;
export const isCall = (node: Node): node is Call => node.type === 'CallExpression' || node.type === 'NewExpression';

/** A callback that is handed on is followed through this many calls. */
const ROUNDS = 3;
const SCHEDULES = /^set(Timeout|Interval|Immediate)$/;
const LISTENS = /^(on|once|(add|prepend)(Once|Event)?Listener)$/;

/** What holds the listeners that a call of one of these methods is about. */
function eventOf({ callee, arguments: [name] }: Call, methods: RegExp): string[] {
  const isIt = methods.test(propertyOf(unwrap(callee)) ?? '') && name?.type === 'Literal';
  return isIt ? [`event ${String(name.value)}`] : [];
}

/** Most expressions have one list, which may be long, and is then shared and not copied. */
function union(lists: Definition[][]): Definition[] {
  const filled = lists.filter(({ length }) => length > 0);
  return filled.length === 1 ? filled[0] : [...new Set(([] as Definition[]).concat(...filled))];
}

export class Callees {
  readonly #named: Map<string | undefined, Definition[]>;
  readonly #labelled: Map<string, Definition>;
  /** For each holder, those that it is given values from. */
  readonly #sources = new Map<string, Set<string>>();
  #flows = this.#flowsSoFar();
  /** For each holder, the functions that may reach it, and those that may be members of what reaches it. */
  readonly #held = new Map<string, Definition[]>();
  readonly #members = new Map<string, Definition[]>();

  constructor(files: Syntax[]) {
    const functions: Definition[] = [];
    const calls: { syntax: Syntax; node: Call }[] = [];
    for (const syntax of files) {
      walk(syntax.program, (node) => {
        if (isFunction(node)) functions.push({ syntax, node });
        if (isCall(node)) calls.push({ syntax, node });
        this.#visit(syntax, node);
      });
    }
    this.#named = groupBy(functions, ({ node }) => nameOfFunction(node));
    this.#named.delete(undefined);
    this.#labelled = new Map(functions.map((each) => [each.syntax.label(each.node, 'function'), each]));
    for (let round = 0; round < ROUNDS; round++) {
      for (const { syntax, node } of calls) this.#pass(syntax, node);
      this.#flows = this.#flowsSoFar();
      this.#held.clear();
      this.#members.clear();
    }
  }

  #flow(to: string[], from: string[]): void {
    for (const holder of to) for (const source of from) getOrInsert(this.#sources, holder, () => new Set()).add(source);
  }

  #holdersOf(syntax: Syntax, given: Node): string[] {
    const node = unwrap(given);
    if (isFunction(node)) return [syntax.label(node, 'function')];
    const bound = node.type === 'CallExpression' ? unwrap(node.callee) : node;
    const isForwarded = bound.type === 'MemberExpression' && /^(call|apply|bind)$/.test(propertyOf(bound) ?? '');
    return isForwarded ? this.#holdersOf(syntax, bound.object) : syntax.holdersOf(node);
  }

  #visit(syntax: Syntax, node: Node): void {
    const [to, from] = flowOf(syntax, node) ?? [];
    if (from) this.#flow(to!, this.#holdersOf(syntax, from));
    if (node.type === 'FunctionDeclaration' && node.id)
      this.#flow(syntax.holdersOf(node.id), this.#holdersOf(syntax, node));
    const members =
      node.type === 'ArrayExpression' ? node.elements : node.type === 'ObjectExpression' ? node.properties : [];
    for (const member of members.flatMap((each) => (each?.type === 'Property' ? each.value : (each ?? []))))
      this.#flow([`in ${syntax.label(node)}`], this.#holdersOf(syntax, member));
    if (!isCall(node) || node.arguments.length === 0) return;
    // A timer stands for its callback, which `clearTimeout` keeps from running.
    if (SCHEDULES.test(lastName(unwrap(node.callee)) ?? ''))
      this.#flow(syntax.holdersOf(node), this.#holdersOf(syntax, node.arguments[0]));
    const last = this.#holdersOf(syntax, node.arguments.at(-1)!);
    this.#flow(eventOf(node, LISTENS), last);
    const callee = unwrap(node.callee);
    if (callee.type === 'MemberExpression' && ADDER.test(propertyOf(callee) ?? ''))
      this.#flow(syntax.holdersOf(callee.object), last);
  }

  #pass(syntax: Syntax, call: Call): void {
    const given = call.arguments.map((each) => this.#holdersOf(syntax, each));
    if (given.every(({ length }) => length === 0)) return;
    for (const { syntax: home, node } of this.of(syntax, call.callee))
      for (let i = 0; i < Math.min(given.length, node.params.length); i++)
        if (given[i].length > 0) this.#flow(home.holdersOf(node.params[i]), given[i]);
  }

  #flowsSoFar(): Reachability<string> {
    return new Reachability((holder) => this.#sources.get(holder) ?? []);
  }

  #functionsBehind(holders: string[]): Definition[] {
    return this.#flows
      .from(holders)
      .map((each) => this.#labelled.get(each))
      .filter((each) => each !== undefined);
  }

  #heldBy(holder: string): Definition[] {
    return getOrInsert(this.#held, holder, () => this.#functionsBehind([holder]));
  }

  #membersOf(holder: string): Definition[] {
    const within = (): string[] => this.#flows.from([holder]).map((each) => `in ${each}`);
    return getOrInsert(this.#members, holder, () => this.#functionsBehind(within()));
  }

  /** Those that an expression names. Aliases keep to these, as each further guess would merge unrelated objects. */
  namedBy(syntax: Syntax, given: Node): Definition[] {
    const node = unwrap(given);
    if (isFunction(node)) return [{ syntax, node }];
    const isForwarded = node.type === 'MemberExpression' && /^(call|apply|bind)$/.test(propertyOf(node) ?? '');
    return isForwarded ? this.namedBy(syntax, node.object) : (this.#named.get(lastName(node)) ?? []);
  }

  /** The functions that an expression may stand for. */
  of(syntax: Syntax, given: Node): Definition[] {
    const node = unwrap(given);
    const holders = this.#holdersOf(syntax, node);
    const isPicked = node.type === 'MemberExpression' && propertyOf(node) === undefined;
    const held = union([
      ...holders.map((holder) => this.#heldBy(holder)),
      ...(isPicked ? holders.map((holder) => this.#membersOf(holder)) : []),
    ]);
    // A variable that is known to hold some function does not stand for its namesakes too.
    return node.type === 'Identifier' && held.length > 0 ? held : union([this.namedBy(syntax, node), held]);
  }

  /** What a call may run: its callee, the functions that it is given, and the listeners of an event that it emits. */
  runBy(syntax: Syntax, call: Call): Definition[] {
    return union([
      ...[call.callee, ...call.arguments].map((each) => this.of(syntax, each)),
      ...eventOf(call, /^(emit|removeAllListeners)$/).map((event) => this.#heldBy(event)),
    ]);
  }

  /** The setters that a write to this target may run. */
  settersOf(target: Node): Definition[] {
    const all = this.#named.get(propertyOf(target)) ?? [];
    return all.filter(({ node: { parent } }) => parent && 'kind' in parent && parent.kind === 'set');
  }
}
