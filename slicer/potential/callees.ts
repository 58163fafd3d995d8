// Which functions a call may run: those of its name, and those that the text hands to it through variables and arguments.
import { isFunction, unwrap, walk, type FunctionNode, type Node, type NodeOf } from '../../instrument/ast.ts';
import { getOrInsert, groupBy } from '../../support/maps.ts';
import { ADDER } from './changes.ts';
import { flowOf, lastName, nameOfFunction, propertyOf, type Syntax } from './syntax.ts';

export interface Definition {
  syntax: Syntax;
  node: FunctionNode;
}

/** Functions that calls may run. Many calls share one group, so that work on it need be done only once. */
export interface Group {
  key: string;
  definitions: Definition[];
}

/** What a holder is given values from, up to the holders that have many sources, and those. */
interface Reach {
  near: string[];
  wide: string[];
}

export type Call = NodeOf<'CallExpression' | 'NewExpression'>;
export const isCall = (node: Node): node is Call => node.type === 'CallExpression' || node.type === 'NewExpression';

/** A callback that is handed on is followed through this many calls. */
const ROUNDS = 3;
/** A holder with more sources, such as a property that every module exports, is followed once for all that lead to it. */
const FEW_SOURCES = 16;
const SCHEDULES = /^set(Timeout|Interval|Immediate)$/;
const LISTENS = /^(on|once|(add|prepend)(Once|Event)?Listener)$/;

/** What holds the listeners that a call of one of these methods is about. */
function eventOf({ callee, arguments: [name] }: Call, methods: RegExp): string[] {
  const isIt = methods.test(propertyOf(unwrap(callee)) ?? '') && name?.type === 'Literal';
  return isIt ? [`event ${String(name.value)}`] : [];
}

const definitionsIn = (groups: Group[]): Definition[] => [...new Set(groups.flatMap(({ definitions }) => definitions))];

const isSetter = ({ node: { parent } }: Definition): boolean => !!parent && 'kind' in parent && parent.kind === 'set';

function groupsByName(functions: Definition[], role: string): Map<string | undefined, Group> {
  const named = groupBy(functions, ({ node }) => nameOfFunction(node));
  named.delete(undefined);
  return new Map([...named].map(([name, definitions]) => [name, { key: `${role} ${name}`, definitions }]));
}

export class Callees {
  readonly #named: Map<string | undefined, Group>;
  readonly #setters: Map<string | undefined, Group>;
  /** Each function as a group of its own. */
  readonly #labelled: Map<string, Group>;
  /** For each holder, those that it is given values from. */
  readonly #sources = new Map<string, Set<string>>();
  // These hold for one round.
  readonly #reached = new Map<string, Reach>();
  readonly #gathered = new Map<string, Group>();
  readonly #passed = new Set<string>();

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
    this.#named = groupsByName(functions, 'named');
    this.#setters = groupsByName(functions.filter(isSetter), 'setting');
    this.#labelled = new Map(
      functions.map((each) => {
        const key = each.syntax.label(each.node, 'function');
        return [key, { key, definitions: [each] }];
      }),
    );
    for (let round = 0; round < ROUNDS; round++) {
      for (const { syntax, node } of calls) this.#pass(syntax, node);
      for (const known of [this.#reached, this.#gathered, this.#passed]) known.clear();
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

  /** The arguments of all calls of a group meet in one holder for each position, which its parameters take from. */
  #pass(syntax: Syntax, call: Call): void {
    const groups = this.#groupsOf(syntax, call.callee);
    for (const [i, argument] of groups.length > 0 ? call.arguments.entries() : []) {
      const given = this.#holdersOf(syntax, argument);
      for (const { key, definitions } of given.length > 0 ? groups : []) {
        const meeting = `argument ${i} of ${key}`;
        this.#flow([meeting], given);
        if (this.#passed.has(meeting)) continue;
        this.#passed.add(meeting);
        for (const { syntax: home, node } of definitions)
          if (i < node.params.length) this.#flow(home.holdersOf(node.params[i]), [meeting]);
      }
    }
  }

  #behind(holders: string[], mostSources: number): Reach {
    const reach: Reach = { near: [], wide: [] };
    const all = new Set(holders);
    for (const each of all) {
      const sources = this.#sources.get(each);
      const isWide = sources !== undefined && sources.size > mostSources;
      (isWide ? reach.wide : reach.near).push(each);
      for (const source of isWide ? [] : (sources ?? [])) all.add(source);
    }
    return reach;
  }

  #reachOf(holder: string): Reach {
    return getOrInsert(this.#reached, holder, () => this.#behind([holder], FEW_SOURCES));
  }

  /** All functions behind some holders, as one group. */
  #gather(key: string, holders: () => string[]): Group[] {
    const group = getOrInsert(this.#gathered, key, () => {
      const { near } = this.#behind(holders(), Infinity);
      return { key, definitions: near.flatMap((each) => this.#labelled.get(each)?.definitions ?? []) };
    });
    return group.definitions.length > 0 ? [group] : [];
  }

  #heldBy(holder: string): Group[] {
    const { near, wide } = this.#reachOf(holder);
    return [
      ...near.flatMap((each) => this.#labelled.get(each) ?? []),
      ...wide.flatMap((each) => this.#gather(`behind ${each}`, () => [each])),
    ];
  }

  /** The functions in the lists and objects that a holder may have. */
  #membersOf(holder: string): Group[] {
    const { near, wide } = this.#reachOf(holder);
    const inside = (holders: string[]): string[] => holders.map((each) => `in ${each}`);
    return [
      ...inside(near).flatMap((each) => this.#heldBy(each)),
      ...wide.flatMap((each) =>
        this.#gather(`members behind ${each}`, () => inside(this.#behind([each], Infinity).near)),
      ),
    ];
  }

  /** Those that an expression names. Aliases keep to these, as each further guess would merge unrelated objects. */
  namedBy(syntax: Syntax, given: Node): Group | undefined {
    const node = unwrap(given);
    if (isFunction(node)) return this.#labelled.get(syntax.label(node, 'function'));
    const isForwarded = node.type === 'MemberExpression' && /^(call|apply|bind)$/.test(propertyOf(node) ?? '');
    return isForwarded ? this.namedBy(syntax, node.object) : this.#named.get(lastName(node));
  }

  #groupsOf(syntax: Syntax, given: Node): Group[] {
    const node = unwrap(given);
    const holders = this.#holdersOf(syntax, node);
    const isPicked = node.type === 'MemberExpression' && propertyOf(node) === undefined;
    const members = isPicked ? holders.flatMap((holder) => this.#membersOf(holder)) : [];
    const held = [...holders.flatMap((holder) => this.#heldBy(holder)), ...members];
    // A variable that is known to hold some function does not stand for its namesakes too.
    const named = node.type === 'Identifier' && held.length > 0 ? undefined : this.namedBy(syntax, node);
    return named === undefined ? held : [named, ...held];
  }

  /** The functions that an expression may stand for. */
  of(syntax: Syntax, given: Node): Definition[] {
    return definitionsIn(this.#groupsOf(syntax, given));
  }

  /** What a call may run: its callee, the functions that it is given, and the listeners of an event that it emits. */
  groupsRunBy(syntax: Syntax, call: Call): Group[] {
    const given = [call.callee, ...call.arguments].flatMap((each) => this.#groupsOf(syntax, each));
    return [...given, ...eventOf(call, /^(emit|removeAllListeners)$/).flatMap((event) => this.#heldBy(event))];
  }

  runBy(syntax: Syntax, call: Call): Definition[] {
    return definitionsIn(this.groupsRunBy(syntax, call));
  }

  /** The setters that a write to this target may run. */
  settersOf(target: Node): Group | undefined {
    return this.#setters.get(propertyOf(target));
  }
}
