// What some code could write, by itself, through the functions that it calls, and by where its errors would lead.
import { parentOf, walk, type FunctionNode, type Node, type NodeOf } from '../../instrument/ast.ts';
import { getOrInsert } from '../../support/maps.ts';
import type { MemoryLocation, Writes } from '../../trace/facts.ts';
import { isCall, type Call, type Callees, type Definition, type Group } from './callees.ts';
import { assignedBy } from './changes.ts';
import type { Locations } from './locations.ts';
import { functionAround, type Syntax } from './syntax.ts';

interface Own {
  writes: Writes;
  callees: Set<Group>;
}

/** A `try` with a handler, and the call or `throw` in its block where an error would come from. */
interface Catcher {
  syntax: Syntax;
  statement: NodeOf<'TryStatement'>;
  from: Node;
}

/** Collects the writes of several pieces of code. */
export interface Gathering {
  addWrite(syntax: Syntax, target: Node): void;
  addCall(syntax: Syntax, node: Node): void;
  /** If it was thrown, the rest of the `try` block could have run; else the handler could. */
  addThrow(node: Node, wasThrown: boolean): void;
  finish(): Writes;
}

/** The nearest within its function. */
function tryAround(node: Node, home = functionAround(node)): NodeOf<'TryStatement'> | undefined {
  const parent = parentOf(node);
  if (parent === undefined || parent === home) return undefined;
  return parent.type === 'TryStatement' && parent.block === node && parent.handler ? parent : tryAround(parent, home);
}

export class Effects {
  readonly #callees: Callees;
  readonly #locations: Locations;
  readonly #bodies = new Map<Node, Own>();
  readonly #homes = new Map<Node, Syntax>();
  /** The calls in `try` blocks. */
  readonly #guarded: (Catcher & { from: Call })[] = [];
  /** For each function that those may run, its groups; and for each group, the functions and the calls that may run it. */
  #callers: Map<Node | Group, (Node | Group)[]> | undefined;
  /** By the functions whose errors they may catch. */
  readonly #catchers = new Map<FunctionNode, Catcher[]>();

  constructor(files: Syntax[], callees: Callees, locations: Locations) {
    this.#callees = callees;
    this.#locations = locations;
    for (const syntax of files) walk(syntax.program, (node) => this.#noteCatcher(syntax, node));
  }

  #noteCatcher(syntax: Syntax, from: Node): void {
    if (from.type === 'TryStatement') this.#homes.set(from, syntax);
    if (!isCall(from)) return;
    const statement = tryAround(from);
    if (statement !== undefined) this.#guarded.push({ syntax, statement, from });
  }

  #reachedFrom(start: Iterable<Group>): Iterable<Definition> {
    const [groups, all] = [new Set(start), new Set<Definition>()];
    for (const { definitions } of groups) {
      for (const each of definitions) {
        if (!all.has(each)) for (const callee of this.#bodyOf(each).callees) groups.add(callee);
        all.add(each);
      }
    }
    return all;
  }

  #findCallers(): Map<Node | Group, (Node | Group)[]> {
    const callers = new Map<Node | Group, (Node | Group)[]>();
    const groups = new Set<Group>();
    const link = (caller: Node, callees: Iterable<Group>): void => {
      for (const group of callees) {
        getOrInsert(callers, group, () => []).push(caller);
        groups.add(group);
      }
    };
    for (const { syntax, from } of this.#guarded) link(from, this.#callees.groupsRunBy(syntax, from));
    for (const group of groups) {
      for (const each of group.definitions) {
        if (!callers.has(each.node)) link(each.node, this.#bodyOf(each).callees);
        getOrInsert(callers, each.node, () => []).push(group);
      }
    }
    return callers;
  }

  /** It searches upwards from the function, as few functions are asked about and any call may lead to all. */
  #catchersAbove(thrower: FunctionNode): Catcher[] {
    this.#callers ??= this.#findCallers();
    const above = new Set<Node | Group>([thrower]);
    for (const each of above) for (const caller of this.#callers.get(each) ?? []) above.add(caller);
    return this.#guarded.filter(({ from }) => above.has(from));
  }

  #note(own: Own, syntax: Syntax, locations: MemoryLocation[], named: Node): void {
    for (const location of locations) if (!own.writes.has(location)) own.writes.set(location, syntax.textOf(named));
  }

  #addWrite(own: Own, syntax: Syntax, target: Node): void {
    this.#note(own, syntax, this.#locations.writtenAt(syntax, target), target);
    const setters = this.#callees.settersOf(target);
    if (setters !== undefined) own.callees.add(setters);
  }

  #addCall(own: Own, syntax: Syntax, node: Node): void {
    if (!isCall(node)) return;
    const changed = node.type === 'CallExpression' ? this.#locations.changedBy(node) : undefined;
    if (changed) this.#note(own, syntax, this.#locations.contentsOf(syntax.holdersOf(changed), false), changed);
    for (const callee of this.#callees.groupsRunBy(syntax, node)) own.callees.add(callee);
  }

  /** Of the code that ends at `after` or later. Its own variables are made anew each time, so those are left out. */
  #addAll(own: Own, syntax: Syntax, root: Node, after = 0): void {
    const isLocal = (target: Node): boolean => {
      const start = target.type === 'Identifier' ? syntax.bindingOf(target)?.start : undefined;
      return start !== undefined && root.start <= start && start < root.end;
    };
    walk(root, (node) => {
      if (node.end < after) return false;
      for (const target of assignedBy(node)) if (!isLocal(target)) this.#addWrite(own, syntax, target);
      if (node.end > after) this.#addCall(own, syntax, node);
    });
  }

  #bodyOf({ syntax, node }: Definition): Own {
    if (!this.#bodies.has(node)) {
      this.#bodies.set(node, { writes: new Map(), callees: new Set() });
      this.#addAll(this.#bodies.get(node)!, syntax, node);
    }
    return this.#bodies.get(node)!;
  }

  #catchersOf(from: Node): Catcher[] {
    const statement = tryAround(from);
    if (statement !== undefined) return [{ syntax: this.#homes.get(statement)!, statement, from }];
    const thrower = functionAround(from);
    return thrower === undefined ? [] : getOrInsert(this.#catchers, thrower, () => this.#catchersAbove(thrower));
  }

  gather(): Gathering {
    const own: Own = { writes: new Map(), callees: new Set() };
    return {
      addWrite: (syntax, target) => this.#addWrite(own, syntax, target),
      addCall: (syntax, node) => this.#addCall(own, syntax, node),
      addThrow: (node, wasThrown) => {
        for (const { syntax, statement, from } of this.#catchersOf(node)) {
          if (wasThrown) this.#addAll(own, syntax, statement.block, from.end);
          else this.#addAll(own, syntax, statement.handler!);
        }
      },
      finish: () => {
        for (const definition of this.#reachedFrom(own.callees))
          for (const [location, text] of this.#bodyOf(definition).writes)
            if (!own.writes.has(location)) own.writes.set(location, text);
        return own.writes;
      },
    };
  }
}
