// Which variables and properties may hold the same object, by unification. Properties and functions go by their names.
import { isFunction, unwrap, walk } from '../../instrument/ast.ts';
import { isCall, type Call, type Callees } from './callees.ts';
import { BUILT_IN_METHODS, flowOf, propertyOf, type Syntax } from './syntax.ts';

export class Aliases {
  readonly #parents = new Map<string, string>();
  readonly #callees: Callees;

  constructor(files: Syntax[], callees: Callees) {
    this.#callees = callees;
    for (const syntax of files) {
      walk(syntax.program, (node) => {
        const [to, from] = flowOf(syntax, node) ?? [];
        if (from) this.#unify(to!, syntax.holdersOf(from));
        if (isCall(node)) this.#call(syntax, node);
      });
    }
  }

  /** The same for all holders that may share an object. */
  classOf(holder: string): string {
    let root = holder;
    while (this.#parents.has(root)) root = this.#parents.get(root)!;
    if (root !== holder) this.#parents.set(holder, root);
    return root;
  }

  #unify(first: string[], second: string[]): void {
    if (first.length === 0 || second.length === 0) return;
    const root = this.classOf(first[0]);
    for (const holder of [...first, ...second])
      if (this.classOf(holder) !== root) this.#parents.set(this.classOf(holder), root);
  }

  #call(syntax: Syntax, node: Call): void {
    const callee = unwrap(node.callee);
    const isMethod = callee.type === 'MemberExpression';
    const receiver = isMethod
      ? syntax.holdersOf(callee.object)
      : node.type === 'NewExpression'
        ? syntax.holdersOf(node)
        : [];
    for (const { syntax: home, node: fn } of this.#callees.namedBy(syntax, callee)) {
      this.#unify(receiver, [home.label(fn, 'this')]);
      for (const [i, parameter] of fn.params.slice(0, node.arguments.length).entries())
        this.#unify(syntax.holdersOf(node.arguments[i]), home.holdersOf(parameter));
    }
    // The callback of `forEach` and its like is given the elements.
    const [first] = node.arguments;
    if (isMethod && BUILT_IN_METHODS.has(propertyOf(callee)!) && first && isFunction(first) && first.params.length > 0)
      this.#unify(receiver, syntax.holdersOf(first.params[0]));
  }
}
