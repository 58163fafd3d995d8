// The syntax behind the sites of a trace, and the names that stand for its variables, objects and functions.
import { posix } from 'node:path';
import {
  isFunction,
  keyName,
  parentOf,
  unwrap,
  walk,
  type FunctionNode,
  type Node,
  type NodeOf,
} from '../../instrument/ast.ts';
import type { Parsed } from '../../instrument/parse.ts';
import type { Binding, Scopes } from '../../instrument/scopes.ts';
import type { Span } from '../../trace/format.ts';
import type { SourceFile } from '../../trace/trace.ts';
import { SyntaxTrees } from '../syntax-trees.ts';

/** Calls of these, on whatever receiver, are far more likely to be of the built-in than of a namesake. */
export const BUILT_IN_METHODS = new Set(
  [Array, Map, Set].flatMap((type) => Object.getOwnPropertyNames(type.prototype)),
);
const GIVES_ELEMENT = /^(get|at|find|findLast|pop|shift)$/;

/** What holds a module's default export. `file` may be written with or without its extension and `index`. */
const mainExportOf = (file: string): string =>
  `module ${posix
    .normalize(file)
    .replace(/\.[cm]?[jt]sx?$/, '')
    .replace(/(^|\/)(index|\.\/?)?$/, '')}`;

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

/** A proxy is new too, but shares its properties with its target. */
const isNewObject = (node: Node): boolean =>
  node.type === 'NewExpression' ? lastName(node.callee) !== 'Proxy' : /^(Object|Array)Expression$/.test(node.type);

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

/** If a node hands a value on: to which holders, and from what. */
export function flowOf(syntax: Syntax, node: Node): [to: string[], from: Node | null] | undefined {
  const resultOf = (fn: FunctionNode | undefined): string[] =>
    [(fn && nameOfFunction(fn)) ?? []].flat().map((name) => `${name}()`);
  switch (node.type) {
    case 'VariableDeclarator':
      return [syntax.holdersOf(node.id), node.init];
    case 'AssignmentExpression':
    case 'AssignmentPattern':
      return [syntax.holdersOf(node.left), node.right];
    case 'Property':
    case 'PropertyDefinition': {
      const named = propertyOf(node) === undefined ? [] : [`.${propertyOf(node)}`];
      return [named, node.value];
    }
    case 'ForOfStatement': {
      const target = node.left.type === 'VariableDeclaration' ? node.left.declarations[0].id : node.left;
      return [syntax.holdersOf(target), node.right];
    }
    case 'ReturnStatement':
      return [resultOf(functionAround(node)), node.argument];
    case 'ArrowFunctionExpression':
      return [resultOf(node), node.body];
    case 'ExportDefaultDeclaration':
      return [[syntax.moduleOf()], node.declaration];
    default:
      return undefined;
  }
}

export class Syntax {
  readonly program: Node;
  readonly #file: SourceFile;
  readonly #id: number;
  readonly parsed: Parsed;
  readonly scopes: Scopes;
  readonly #nodes = new Map<string, Node>();
  /** The constants that are given a new object, by the offset of their name. */
  readonly #fresh = new Set<number>();
  /** The names that variables are exported by. */
  readonly #exported = new Map<Binding | undefined, string>();
  readonly #functionNames: Set<string | undefined>;

  /** `functionNames` is shared by all files, and this one adds its own. */
  constructor(file: SourceFile, functionNames: Set<string | undefined>, trees = new SyntaxTrees()) {
    const { parsed, scopes } = trees.of(file.source);
    this.#functionNames = functionNames;
    this.#file = file;
    this.parsed = parsed;
    this.program = parsed.program;
    this.#id = file.source.firstSite;
    this.scopes = scopes;
    walk(parsed.program, (node, parent) => {
      // Of the nodes with one span the innermost counts, but in `{ a }` that is the value, and not the key.
      if (parent?.type === 'Property' && parent.shorthand && node === parent.key && node !== parent.value) return;
      this.#nodes.set(`${node.start} ${node.end}`, node);
      if (node.type === 'Identifier') this.#nodes.set(`${node.start} ${node.start + node.name.length}`, node);
      if (isFunction(node)) functionNames.add(nameOfFunction(node));
      if (node.type === 'ExportSpecifier') this.#exported.set(this.bindingOf(node.local), keyName(node.exported));
      const declaration = node.type === 'VariableDeclarator' ? parent! : node;
      if (parentOf(declaration)?.type === 'ExportNamedDeclaration' && 'id' in node && node.id?.type === 'Identifier')
        this.#exported.set(this.bindingOf(node.id), node.id.name);
      if (node.type !== 'VariableDeclarator') return;
      if (node.init && isNewObject(unwrap(node.init))) this.#fresh.add(node.id.start);
    });
  }

  nodeAt(span: Span | undefined): Node | undefined {
    return span && this.#nodes.get(`${span[0]} ${span[1]}`);
  }

  textOf(node: Node): string {
    return this.#file.quote([node.start, node.end], 30);
  }

  bindingOf(node: Node): Binding | undefined {
    return this.scopes.resolve(node);
  }

  /** A name for a node that is unique in the trace. */
  label(node: Node, role = ''): string {
    return `${this.#id}@${node.start}${role}`;
  }

  /** A global, an export and an import go by their name, as a property does. */
  variableOf(node: Node & { name: string }): string {
    const binding = this.bindingOf(node);
    if (binding?.importedBy?.type === 'ImportSpecifier') return `.${keyName(binding.importedBy.imported)}`;
    if (binding?.importedBy?.type === 'ImportDefaultSpecifier')
      return this.moduleOf((parentOf(binding.importedBy) as NodeOf<'ImportDeclaration'>).source.value);
    if (binding === undefined) return `.${node.name}`;
    return this.#exported.has(binding) ? `.${this.#exported.get(binding)}` : `${this.#id}#${binding.id}`;
  }

  /** The holder of this file's default export, or of that of a module which it loads. */
  moduleOf(specifier?: string): string {
    const { path } = this.#file;
    return mainExportOf(specifier === undefined ? path : posix.join(posix.dirname(path), specifier));
  }

  #resultOf(call: NodeOf<'CallExpression' | 'NewExpression'>): string[] {
    const [callee, [first]] = [unwrap(call.callee), call.arguments];
    const name = lastName(callee);
    if (name === 'require' && first?.type === 'Literal') return [this.moduleOf(String(first.value))];
    if (name !== undefined && this.#functionNames.has(name)) return [`${name}()`];
    const isElement = callee.type === 'MemberExpression' && GIVES_ELEMENT.test(name ?? '');
    return isElement ? this.holdersOf(callee.object) : [this.label(call)];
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
        if (propertyOf(node) === 'exports' && lastName(node.object) === 'module') return [this.moduleOf()];
        return propertyOf(node) === undefined ? this.holdersOf(node.object) : [`.${propertyOf(node)}`];
      case 'ThisExpression':
        return [this.label(functionAround(node, true) ?? this.program, 'this')];
      case 'CallExpression':
      case 'NewExpression':
        return this.#resultOf(node);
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

export function syntaxOf(
  file: SourceFile,
  functionNames: Set<string | undefined>,
  trees?: SyntaxTrees,
): Syntax | undefined {
  try {
    return new Syntax(file, functionNames, trees);
  } catch (error) {
    if (error instanceof RangeError) return undefined; // nested too deeply for this thread
    throw error;
  }
}
