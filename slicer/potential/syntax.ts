// The syntax behind the sites of a trace, and the names that stand for its variables, objects and functions.
import type { Span } from '../../analysis/trace/format.ts';
import type { SourceFile } from '../../analysis/trace/trace.ts';
import { isFunction, keyName, parentOf, unwrap, walk, type FunctionNode, type Node } from '../../instrument/ast.ts';
import { parse } from '../../instrument/parse.ts';
import { Scopes, type Binding } from '../../instrument/scopes.ts';

/** The name in `a.name` or `a['name']`. */
export function propertyOf(node: Node): string | undefined {
  if (node.type !== 'MemberExpression' && !('key' in node)) return undefined;
  const key = 'key' in node ? node.key : node.property;
  return !('computed' in node && node.computed) || (key.type === 'Literal' && typeof key.value === 'string')
    ? keyName(key)
    : undefined;
}

/** The last name in a variable or a path. */
export const lastName = (node: Node): string | undefined => (node.type === 'Identifier' ? node.name : propertyOf(node));

/** What calls of a function are likely to say. */
export function nameOfFunction(node: FunctionNode): string | undefined {
  const holder = parentOf(node)!;
  if (holder.type === 'MethodDefinition' && holder.kind === 'constructor')
    return (parentOf(parentOf(holder)!) as { id?: { name: string } | null }).id?.name;
  if (holder.type === 'VariableDeclarator') return lastName(holder.id);
  const assigned = holder.type === 'AssignmentExpression' ? lastName(holder.left) : propertyOf(holder);
  return assigned === 'exports' || assigned === undefined ? node.id?.name : assigned;
}

export function functionAround(node: Node, skipsArrows = false): FunctionNode | undefined {
  const parent = parentOf(node);
  if (parent === undefined) return undefined;
  const isIt = isFunction(parent) && !(skipsArrows && parent.type === 'ArrowFunctionExpression');
  return isIt ? (parent as FunctionNode) : functionAround(parent, skipsArrows);
}

export class Syntax {
  readonly program: Node;
  readonly #file: SourceFile;
  readonly #id: number;
  readonly #scopes: Scopes;
  readonly #nodes = new Map<string, Node>();
  /** The constants that are given a new object, by the offset of their name. */
  readonly #fresh = new Set<number>();
  readonly #exported = new Set<number>();

  constructor(file: SourceFile) {
    const { path, source } = (this.#file = file);
    const parsed = parse(path, source.text);
    this.program = parsed.program;
    this.#id = source.firstSite;
    this.#scopes = new Scopes(parsed);
    walk(parsed.program, (node, parent) => {
      // Of the nodes with one span the innermost counts, but in `{ a }` that is the value, and not the key.
      if (parent?.type === 'Property' && parent.shorthand && node === parent.key && node !== parent.value) return;
      this.#nodes.set(`${node.start} ${node.end}`, node);
      if (node.type === 'Identifier') this.#nodes.set(`${node.start} ${node.start + node.name.length}`, node);
      if (node.type !== 'VariableDeclarator') return;
      if (node.init && /^(Object|Array)Expression$/.test(unwrap(node.init).type)) this.#fresh.add(node.id.start);
      if (parentOf(parent!)?.type === 'ExportNamedDeclaration') this.#exported.add(node.id.start);
    });
  }

  nodeAt(span: Span | undefined): Node | undefined {
    return span && this.#nodes.get(`${span[0]} ${span[1]}`);
  }

  textOf(node: Node): string {
    return this.#file.quote([node.start, node.end], 30);
  }

  bindingOf(node: Node): Binding | undefined {
    return this.#scopes.resolve(node);
  }

  /** A name for a node that is unique in the trace. */
  label(node: Node, role = ''): string {
    return `${this.#id}@${node.start}${role}`;
  }

  /** A global, an export and an import go by their name, as a property does. */
  variableOf(node: Node & { name: string }): string {
    const binding = this.bindingOf(node);
    if (binding?.importedBy?.type === 'ImportSpecifier') return `.${keyName(binding.importedBy.imported)}`;
    return binding === undefined || this.#exported.has(binding.start) ? `.${node.name}` : `${this.#id}#${binding.id}`;
  }

  /** Set if an expression always gives one object, which no other such expression gives. */
  fixedObjectOf(given: Node): string | undefined {
    const node = unwrap(given);
    const binding = node.type === 'Identifier' ? this.bindingOf(node) : undefined;
    return binding?.stable && this.#fresh.has(binding.start) ? `${this.#id}#${binding.id}` : undefined;
  }

  /** What may hold the object that an expression gives. An element counts as its list. */
  holdersOf(given: Node): string[] {
    const node = unwrap(given);
    switch (node.type) {
      case 'Identifier':
        return node.name === 'undefined' ? [] : [this.variableOf(node)];
      case 'MemberExpression':
        return propertyOf(node) === undefined ? this.holdersOf(node.object) : [`.${propertyOf(node)}`];
      case 'ThisExpression':
        return [this.label(functionAround(node, true) ?? this.program, 'this')];
      case 'CallExpression':
      case 'NewExpression':
        return [lastName(unwrap(node.callee)) ?? []].flat().map((name) => `${name}()`);
      case 'ObjectExpression':
      case 'ArrayExpression':
        return [this.label(node)];
      case 'LogicalExpression':
        return [node.left, node.right].flatMap((side) => this.holdersOf(side));
      case 'ConditionalExpression':
        return [node.consequent, node.alternate].flatMap((side) => this.holdersOf(side));
      case 'AssignmentExpression':
      case 'AssignmentPattern':
        return this.holdersOf(node.left);
      case 'ChainExpression':
        return this.holdersOf(node.expression);
      case 'AwaitExpression':
        return this.holdersOf(node.argument);
      default:
        return [];
    }
  }
}
