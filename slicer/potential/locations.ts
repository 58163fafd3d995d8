// What code reads and writes, as far as its text tells. A read and a write may meet if they share a location.
import { parentOf, unwrap, type Node, type NodeOf } from '../../instrument/ast.ts';
import { contentsOf, propertyNamed, type AliasClass, type MemoryLocation } from '../../trace/facts.ts';
import type { Aliases } from './aliases.ts';
import { ADDER, MUTATOR } from './changes.ts';
import { BUILT_IN_METHODS, propertyOf, type Syntax } from './syntax.ts';

const MUTATES_ARGUMENT = /^(assign|defineProperty|defineProperties|setPrototypeOf|set|deleteProperty)$/;
const READS_ARGUMENTS = /^(Object|Reflect|JSON|Array|Math|console|structuredClone|Map|Set|String)$/;

export class Locations {
  readonly #aliases: Aliases;

  constructor(aliases: Aliases) {
    this.#aliases = aliases;
  }

  classesOf(holders: string[]): AliasClass[] {
    return [...new Set(holders.map((holder) => this.#aliases.classOf(holder)))];
  }

  contentsOf(holders: string[], andNamed: boolean): MemoryLocation[] {
    return contentsOf(this.classesOf(holders), andNamed);
  }

  #variable(syntax: Syntax, node: NodeOf<'Identifier'>): MemoryLocation[] {
    const variable = syntax.variableOf(node);
    return variable.startsWith('.') ? [propertyNamed(variable.slice(1)), `${variable.slice(1)} of some`] : [variable];
  }

  /** For the target of an assignment or of `delete`. */
  writtenAt(syntax: Syntax, given: Node): MemoryLocation[] {
    const node = unwrap(given.type === 'ChainExpression' ? given.expression : given);
    if (node.type === 'Identifier') return this.#variable(syntax, node);
    if (node.type !== 'MemberExpression') return [];
    const [name, holders] = [propertyOf(node), syntax.holdersOf(node.object)];
    if (name === undefined || name === 'length') return this.contentsOf(holders, false);
    const named = holders.map((holder) => `names of ${this.#aliases.classOf(holder)}`);
    return [propertyNamed(name), `${name} of ${syntax.fixedObjectOf(node.object) ?? 'some'}`, ...named];
  }

  /** The object that a call of a built-in changes. */
  changedBy({ callee: given, arguments: [first] }: NodeOf<'CallExpression'>): Node | undefined {
    const callee = unwrap(given);
    if (callee.type !== 'MemberExpression') return undefined;
    const isStatic = callee.object.type === 'Identifier' && /^(Object|Reflect)$/.test(callee.object.name);
    if (!(isStatic ? MUTATES_ARGUMENT : MUTATOR).test(propertyOf(callee) ?? '')) return undefined;
    return isStatic ? first : callee.object;
  }

  readAt(syntax: Syntax, node: Node): MemoryLocation[] {
    const parent = parentOf(node);
    if (node.type === 'BinaryExpression' && node.operator === 'in')
      return this.contentsOf(syntax.holdersOf(node.right), true);
    // A destructured name reads the property of that name.
    const pattern = [node, parent].find(
      (each) => each?.type === 'Property' && parentOf(each)!.type === 'ObjectPattern',
    );
    if (pattern && propertyOf(pattern) !== undefined) return [propertyNamed(propertyOf(pattern)!)];
    if (node.type === 'Identifier')
      return syntax.bindingOf(node)?.stable ? [] : this.#variable(syntax, node).slice(0, 1);
    if (node.type !== 'MemberExpression') return [];
    const [name, fixed] = [propertyOf(node), syntax.fixedObjectOf(node.object)];
    const unnamed = this.contentsOf(syntax.holdersOf(node.object), name === undefined);
    if (name === undefined) return unnamed;
    const named = fixed === undefined ? [propertyNamed(name)] : [`${name} of ${fixed}`, `${name} of some`];
    return parent?.type === 'CallExpression' && parent.callee === node ? named : [...named, ...unnamed];
  }
}

/** Whether the code around an expression looks into the object that it gives. */
export function isLookedInto(node: Node): boolean {
  const parent = parentOf(node)!;
  const isBuiltIn = (callee: Node): boolean => {
    const base = callee.type === 'MemberExpression' ? callee.object : callee;
    return base.type === 'Identifier' && READS_ARGUMENTS.test(base.name);
  };
  switch (parent.type) {
    case 'MemberExpression': {
      const call = parentOf(parent)!;
      const name = propertyOf(parent) ?? '';
      const isCalled = call.type === 'CallExpression' && call.callee === parent && parent.object === node;
      // What is added does not depend on what is there.
      return isCalled && BUILT_IN_METHODS.has(name) && !ADDER.test(name);
    }
    case 'CallExpression':
    case 'NewExpression':
      return parent.callee !== node && (isBuiltIn(parent.callee) || propertyOf(parent.callee) === 'concat');
    case 'ForOfStatement':
    case 'ForInStatement':
      return parent.right === node;
    case 'VariableDeclarator':
      return parent.init === node && parent.id.type === 'ArrayPattern';
    default:
      return parent.type === 'SpreadElement' || parent.type === 'TemplateLiteral';
  }
}
