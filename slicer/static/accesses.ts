// What a piece of code may read and write, by itself and through the functions of its file that it calls.
import { isFunction, isTypeOnly, parentOf, targetsOf, unwrap, walk, type Node } from '../../instrument/ast.ts';
import { variablesOf } from '../../instrument/criterion.ts';
import type { Binding } from '../../instrument/scopes.ts';
import { getOrInsert } from '../../support/maps.ts';
import { Callees, isCall, type Call } from '../potential/callees.ts';
import { assignedBy, MUTATOR } from '../potential/changes.ts';
import { lastName, propertyOf, type Syntax } from '../potential/syntax.ts';

/** A variable, or a property of an object. Any two expressions may give the same object, unless both are `fixed`. */
export type Place =
  | { variable: string; declaredAt: number }
  /** `key` is a name, ELEMENTS or ANY. */
  | { key: string; fixed?: string };

export interface Access {
  place: Place;
  /** As the code has it. */
  label: string;
  /** Set on a write that always happens, and leaves nothing of the old value. */
  kills?: boolean;
}

export interface Accesses {
  reads: Access[];
  writes: Access[];
}

/** Of some code by itself, with the functions that it may run. */
interface OwnAccesses extends Accesses {
  callees: Node[];
}

/** Neither can be a name, as those start with a dot. */
const [ELEMENTS, ANY] = ['elements', 'any'];
const ONLY_READS = new Set(
  [Array, String, Number, Map, Set].flatMap((type) => Object.getOwnPropertyNames(type.prototype)),
);
const PURE =
  /^(console|assert|Math|JSON|Number|String|Boolean|BigInt|Array|Map|Set|\w*Error|parseInt|parseFloat|isNaN)$/;
const LISTS_KEYS = /^(keys|values|entries|hasOwn|is|fromEntries)$/;

export function mayMeet(a: Place, b: Place): boolean {
  if ('variable' in a || 'variable' in b) return 'variable' in a && 'variable' in b && a.variable === b.variable;
  const isApart = a.fixed !== undefined && b.fixed !== undefined && a.fixed !== b.fixed;
  return !isApart && (a.key === b.key || a.key === ANY || b.key === ANY);
}

const variableAccess = (label: string, binding: Binding | undefined): Access => ({
  place: { variable: binding ? `${binding.id}` : `global ${label}`, declaredAt: binding?.start ?? -1 },
  label,
});

const isInside = (node: Node, offset: number): boolean => node.start <= offset && offset < node.end;

/** Whether a node inside `root` runs whenever that does. */
function isCertain(node: Node, root: Node): boolean {
  if (node === root) return true;
  const parent = parentOf(node)!;
  const isBranch = /^(Logical|Conditional|Chain)Expression$/.test(parent.type);
  const isLazy = parent.type === 'AssignmentExpression' && /^(\|\||&&|\?\?)=$/.test(parent.operator);
  const isDefault = parent.type === 'AssignmentPattern' && parent.right === node;
  return !isBranch && !isLazy && !isDefault && isCertain(parent, root);
}

function writtenBy(node: Node): Node[] {
  if (node.type === 'VariableDeclarator') {
    const { kind } = parentOf(node) as Node & { kind: string };
    return node.init || kind !== 'var' || /^For(In|Of)/.test(parentOf(parentOf(node)!)!.type) ? targetsOf(node.id) : [];
  }
  return node.type === 'ForOfStatement' || node.type === 'ForInStatement' ? targetsOf(node.left) : assignedBy(node);
}

const readsItsTarget = (node: Node): boolean =>
  node.type === 'UpdateExpression' || (node.type === 'AssignmentExpression' && node.operator !== '=');

export class Accessor {
  readonly #syntax: Syntax;
  readonly #callees: Callees;
  /** Getters and setters by their names, and under the empty one the functions that run by halves. */
  readonly #implicit = new Map<string, Node[]>();
  /** A call that cannot be followed by name may reach any of these. */
  readonly #returned: Node[] = [];
  readonly #bodies = new Map<Node, OwnAccesses>();

  constructor(syntax: Syntax) {
    this.#syntax = syntax;
    this.#callees = new Callees([syntax]);
    walk(syntax.program, (node, parent) => {
      if (!isFunction(node)) return;
      if (parent!.type === 'ReturnStatement' || (isFunction(parent!) && parent.body === node))
        this.#returned.push(node);
      const isAccessor = 'kind' in parent! && /^[gs]et$/.test(String(parent.kind));
      const name = isAccessor ? propertyOf(parent!) : node.generator ? '' : undefined;
      if (name !== undefined) getOrInsert(this.#implicit, name, () => []).push(node);
    });
  }

  #isNumber(given: Node): boolean {
    const node = unwrap(given);
    if (node.type === 'Literal') return typeof node.value === 'number';
    if (node.type === 'BinaryExpression')
      return node.operator !== '+' || (this.#isNumber(node.left) && this.#isNumber(node.right));
    if (node.type !== 'Identifier') return node.type === 'UpdateExpression' || lastName(node) === 'length';
    const { start = -1, isPrimitive } = this.#syntax.bindingOf(node) ?? {};
    const declarator = isPrimitive ? parentOf(this.#syntax.nodeAt([start, start + node.name.length])!) : undefined;
    return (
      declarator?.type === 'VariableDeclarator' &&
      declarator.init?.type === 'Literal' &&
      this.#isNumber(declarator.init)
    );
  }

  /** Of a variable or a member expression. */
  accessOf(given: Node): Access[] {
    const node = given.type === 'ChainExpression' ? given.expression : given;
    if (node.type === 'Identifier') return [variableAccess(node.name, this.#syntax.bindingOf(node))];
    if (node.type !== 'MemberExpression') return [];
    const name = propertyOf(node);
    const isElement = name === undefined ? this.#isNumber(node.property) : /^(length|size)$/.test(name);
    const key = isElement ? ELEMENTS : name === undefined ? ANY : `.${name}`;
    return [{ place: { key, fixed: this.#syntax.fixedObjectOf(node.object) }, label: this.#syntax.textOf(node) }];
  }

  /** All that an expression's object holds, however deep; nothing if it cannot give an object. */
  contentsOf(given: Node): Access[] {
    const node = unwrap(given);
    const isPrimitive =
      node.type === 'Identifier'
        ? this.#syntax.bindingOf(node)?.isPrimitive
        : isFunction(node) || /^(Literal|TemplateLiteral|(Binary|Unary|Update)Expression)$/.test(node.type);
    return isPrimitive ? [] : [{ place: { key: ANY }, label: this.#syntax.textOf(node) }];
  }

  /** For a path that the text does not have, as it would read at `statement`. */
  ofPath(path: Node, statement: Node): Access[] {
    const variables = variablesOf(path)!.map((name) => ({
      name,
      binding: this.#syntax.scopes.lookUp(name, statement),
    }));
    const isPrimitive = path.type === 'Identifier' && variables[0].binding?.isPrimitive;
    const contents = isPrimitive ? [] : [{ place: { key: ANY }, label: variables.at(0)?.name ?? 'this' }];
    return [...variables.map(({ name, binding }) => variableAccess(name, binding)), ...contents];
  }

  #elementsOf(node: Node): Access {
    return { place: { key: ELEMENTS, fixed: this.#syntax.fixedObjectOf(node) }, label: this.#syntax.textOf(node) };
  }

  #addCall(found: OwnAccesses, call: Call): void {
    const callee = unwrap(call.callee);
    found.callees.push(...this.#callees.runBy(this.#syntax, call).map(({ node }) => node));
    const [receiver, method] = callee.type === 'MemberExpression' ? [callee.object, propertyOf(callee) ?? ''] : [];
    const base = receiver ?? callee;
    const global = base.type === 'Identifier' && !this.#syntax.bindingOf(base)?.written ? base.name : '';
    const given = call.arguments.flatMap((each) => this.contentsOf(each));
    const isOwn = this.#callees.of(this.#syntax, callee).length > 0;
    if (receiver && ONLY_READS.has(method!) && !PURE.test(global) && global !== 'Object') {
      if (MUTATOR.test(method!)) found.writes.push(this.#elementsOf(receiver));
      found.reads.push(this.#elementsOf(receiver), ...(MUTATOR.test(method!) ? [] : given));
    } else if (
      PURE.test(global) ||
      (base.type === 'Identifier' && base.name === 'assert') ||
      (global === 'Object' && LISTS_KEYS.test(method ?? ''))
    )
      found.reads.push(...given);
    else if (!isOwn) {
      const touched = [...(receiver && global !== 'Object' ? this.contentsOf(receiver) : []), ...given];
      found.reads.push(...touched);
      found.writes.push(...touched);
      if (receiver === undefined) found.callees.push(...this.#returned);
      if (method === 'next') found.callees.push(...(this.#implicit.get('') ?? []));
    }
  }

  #addRead(found: OwnAccesses, node: Node, parent: Node): void {
    const isName = ('key' in parent && parent.key === node) || ('property' in parent && parent.property === node);
    const isValue =
      !isName || ('computed' in parent && parent.computed) || ('value' in parent && parent.value === node);
    if (
      node.type === 'MemberExpression' ||
      (node.type === 'Identifier' && isValue && !('label' in parent && parent.label === node))
    )
      found.reads.push(...this.accessOf(node));
    if (node.type === 'ArrayPattern' || node.type === 'ObjectPattern')
      found.reads.push({ place: { key: ANY }, label: this.#syntax.textOf(node) });
    const isOpened =
      parent.type === 'SpreadElement' ||
      (parent.type === 'TemplateLiteral' && node.type !== 'TemplateElement') ||
      ('right' in parent &&
        parent.right === node &&
        (parent.type === 'ForInStatement' || ('operator' in parent && parent.operator === 'in')));
    if (isOpened) found.reads.push(...this.contentsOf(node));
    const isIterated = parent.type === 'SpreadElement' || (parent.type === 'ForOfStatement' && parent.right === node);
    if (isIterated) {
      found.reads.push(this.#elementsOf(node));
      found.callees.push(...(this.#implicit.get('') ?? []));
    }
  }

  /** The functions inside are left to those who call them. `written` are targets that the code around it assigns. */
  #own(roots: Node[], written: Node[] = []): OwnAccesses {
    const found: OwnAccesses = { reads: [], writes: [], callees: [] };
    const onlyWritten = new Set(written);
    const write = (target: Node, kills: boolean): void =>
      void found.writes.push(
        ...this.accessOf(target).map((each) => ({ ...each, kills: kills && 'variable' in each.place })),
      );
    for (const target of written) write(target, false);
    for (const root of roots) {
      walk(root, (node) => {
        if (isFunction(node) || isTypeOnly(node)) return false;
        for (const target of writtenBy(node)) {
          write(target, isCertain(target, root));
          if (!readsItsTarget(node)) onlyWritten.add(target);
        }
        if (node.type === 'VariableDeclarator') onlyWritten.add(node.id);
        if (node.type === 'MemberExpression')
          found.callees.push(...(this.#implicit.get(propertyOf(node) ?? '.') ?? []));
        if (isCall(node)) this.#addCall(found, node);
        if (node.type === 'AwaitExpression' || node.type === 'YieldExpression')
          found.writes.push({ place: { key: ANY }, label: this.#syntax.textOf(node) });
        if (!onlyWritten.has(node) || node.type.endsWith('Pattern')) this.#addRead(found, node, parentOf(node)!);
        return true;
      });
    }
    return found;
  }

  /** Each call makes a function's own variables anew, so those are left out. */
  #bodyOf(fn: Node): OwnAccesses {
    if (!this.#bodies.has(fn) && isFunction(fn)) {
      const { reads, writes, callees } = this.#own([...fn.params, ...(fn.body ? [fn.body] : [])]);
      this.#bodies.set(fn, { reads, writes: writes.map(({ place, label }) => ({ place, label })), callees });
    }
    return this.#bodies.get(fn)!;
  }

  of(roots: Node[], written?: Node[]): Accesses {
    const { reads, writes, callees } = this.#own(roots, written);
    const reached = new Set(callees);
    for (const fn of reached) {
      const body = this.#bodyOf(fn);
      const isShared = ({ place }: Access): boolean => !('variable' in place && isInside(fn, place.declaredAt));
      reads.push(...body.reads.filter(isShared));
      writes.push(...body.writes.filter(isShared));
      for (const callee of body.callees) reached.add(callee);
    }
    return { reads, writes };
  }
}
