// Which variables and properties may hold the same object, by unification. Properties and functions go by their names.
import { isFunction, unwrap, walk } from '../../instrument/ast.ts';
import { isCall, type Call, type Callees, type Definition, type Group } from './callees.ts';
import { BUILT_IN_METHODS, flowOf, propertyOf, type Syntax } from './syntax.ts';

export class Aliases {
  readonly #parents = new Map<string, string>();
  readonly #parameters = new Map<string, string[]>();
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
    for (let each = holder; each !== root;) {
      const parent = this.#parents.get(each)!;
      this.#parents.set(each, root);
      each = parent;
    }
    return root;
  }

  #unify(first: string[], second: string[]): void {
    if (first.length === 0 || second.length === 0) return;
    const root = this.classOf(first[0]);
    for (const holder of [...first, ...second])
      if (this.classOf(holder) !== root) this.#parents.set(this.classOf(holder), root);
  }

  /** The first call unifies a parameter of all functions in a group, so one of those will do for the later calls. */
  #pass(given: string[], key: string, { definitions }: Group, holdersOf: (definition: Definition) => string[]): void {
    if (given.length === 0) return;
    const parameters = this.#parameters.get(key) ?? definitions.flatMap(holdersOf);
    this.#unify(given, parameters);
    this.#parameters.set(key, parameters.slice(0, 1));
  }

  #call(syntax: Syntax, node: Call): void {
    const callee = unwrap(node.callee);
    const isMethod = callee.type === 'MemberExpression';
    const receiver = isMethod
      ? syntax.holdersOf(callee.object)
      : node.type === 'NewExpression'
        ? syntax.holdersOf(node)
        : [];
    const group = this.#callees.namedBy(syntax, callee);
    if (group !== undefined) {
      this.#pass(receiver, `this of ${group.key}`, group, (each) => [each.syntax.label(each.node, 'this')]);
      for (const [i, argument] of node.arguments.entries())
        this.#pass(syntax.holdersOf(argument), `${i} of ${group.key}`, group, ({ syntax: home, node: { params } }) =>
          i < params.length ? home.holdersOf(params[i]) : [],
        );
    }
    // The callback of `forEach` and its like is given the elements.
    const [first] = node.arguments;
    if (isMethod && BUILT_IN_METHODS.has(propertyOf(callee)!) && first && isFunction(first) && first.params.length > 0)
      this.#unify(receiver, syntax.holdersOf(first.params[0]));
  }
}
