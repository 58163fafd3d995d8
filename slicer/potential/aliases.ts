// Which variables and properties may hold the same object, by unification. Properties and functions go by their names.
import { groupBy } from '../../analysis/group-by.ts';
import { isFunction, unwrap, walk, type FunctionNode, type Node, type NodeOf } from '../../instrument/ast.ts';
import { functionAround, lastName, nameOfFunction, propertyOf, type Syntax } from './syntax.ts';

export interface Definition {
  syntax: Syntax;
  node: FunctionNode;
}

/** Calls of these, on whatever receiver, are far more likely to be of the built-in than of a namesake. */
export const BUILT_IN_METHODS = new Set(
  [Array, Map, Set].flatMap((type) => Object.getOwnPropertyNames(type.prototype)),
);

export class Aliases {
  readonly #parents = new Map<string, string>();
  readonly #functions: Map<string | undefined, Definition[]>;

  constructor(files: Syntax[]) {
    const functions: Definition[] = [];
    for (const syntax of files)
      walk(syntax.program, (node) => void (isFunction(node) && functions.push({ syntax, node })));
    this.#functions = groupBy(functions, ({ node }) => nameOfFunction(node));
    this.#functions.delete(undefined);
    for (const syntax of files) walk(syntax.program, (node) => this.#visit(syntax, node));
  }

  /** The same for all holders that may share an object. */
  classOf(holder: string): string {
    let root = holder;
    while (this.#parents.has(root)) root = this.#parents.get(root)!;
    if (root !== holder) this.#parents.set(holder, root);
    return root;
  }

  /** The functions that an expression may stand for. */
  functionsOf(syntax: Syntax, given: Node): Definition[] {
    const node = unwrap(given);
    if (isFunction(node)) return [{ syntax, node }];
    const isForwarded = node.type === 'MemberExpression' && /^(call|apply|bind)$/.test(propertyOf(node) ?? '');
    return isForwarded ? this.functionsOf(syntax, node.object) : (this.#functions.get(lastName(node)) ?? []);
  }

  #unify(first: string[], second: string[]): void {
    if (first.length === 0 || second.length === 0) return;
    const root = this.classOf(first[0]);
    for (const holder of [...first, ...second])
      if (this.classOf(holder) !== root) this.#parents.set(this.classOf(holder), root);
  }

  #call(syntax: Syntax, node: NodeOf<'CallExpression' | 'NewExpression'>): void {
    const callee = unwrap(node.callee);
    const isMethod = callee.type === 'MemberExpression';
    const receiver = isMethod
      ? syntax.holdersOf(callee.object)
      : node.type === 'NewExpression'
        ? syntax.holdersOf(node)
        : [];
    for (const { syntax: home, node: fn } of this.functionsOf(syntax, callee)) {
      this.#unify(receiver, [home.label(fn, 'this')]);
      for (const [i, parameter] of fn.params.slice(0, node.arguments.length).entries())
        this.#unify(syntax.holdersOf(node.arguments[i]), home.holdersOf(parameter));
    }
    // The callback of `forEach` and its like is given the elements.
    const [first] = node.arguments;
    if (isMethod && BUILT_IN_METHODS.has(propertyOf(callee)!) && first && isFunction(first) && first.params.length > 0)
      this.#unify(receiver, syntax.holdersOf(first.params[0]));
  }

  #visit(syntax: Syntax, node: Node): void {
    const flow = (to: string[], from: Node | null): void => this.#unify(to, from ? syntax.holdersOf(from) : []);
    const resultOf = (fn: FunctionNode | undefined): string[] =>
      [(fn && nameOfFunction(fn)) ?? []].flat().map((name) => `${name}()`);
    switch (node.type) {
      case 'VariableDeclarator':
        return flow(syntax.holdersOf(node.id), node.init);
      case 'AssignmentExpression':
      case 'AssignmentPattern':
        return flow(syntax.holdersOf(node.left), node.right);
      case 'Property':
      case 'PropertyDefinition':
        return flow(propertyOf(node) === undefined ? [] : [`.${propertyOf(node)}`], node.value);
      case 'ForOfStatement':
        return flow(
          syntax.holdersOf(node.left.type === 'VariableDeclaration' ? node.left.declarations[0].id : node.left),
          node.right,
        );
      case 'ReturnStatement':
        return flow(resultOf(functionAround(node)), node.argument);
      case 'ArrowFunctionExpression':
        return flow(resultOf(node), node.body);
      case 'CallExpression':
      case 'NewExpression':
        return this.#call(syntax, node);
    }
  }
}
