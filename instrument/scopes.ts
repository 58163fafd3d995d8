// Resolves each identifier to its variable, and decides where that variable's shadow lives.
import type { Scope, ScopeManager, Variable } from '@typescript-eslint/scope-manager';
import { visitorKeys } from 'oxc-parser';
import { isLoop, parentOf, walk, type Node, type NodeOf } from './ast.ts';
import type { Parsed } from './parse.ts';
import { analyze } from './scope-manager.ts';

export interface Binding {
  name: string;
  /** Unique in its file. */
  id: number;
  /** The function, program or block that declares its shadow. */
  home: Node;
  /** Whether it keeps the value that it is initialised with. */
  stable: boolean;
  /** Whether any step writes it. A function, class or import has no origin of its own. */
  written: boolean;
  constant: boolean;
  /** Whether it can never hold an object, as a counter cannot. */
  isPrimitive: boolean;
  /** How often it is declared. */
  declarations: number;
  isParameter: boolean;
  /** Whether it is declared at the top level of its file, and in no block. */
  isTopLevel: boolean;
  /** Whether only types mention it. A compiler drops such an import, unless instrumenting mentions it too. */
  isOnlyType: boolean;
  /** Where it is first declared. */
  start: number;
  importedBy?: NodeOf<'ImportSpecifier' | 'ImportDefaultSpecifier' | 'ImportNamespaceSpecifier'>;
}

const blockOf = (scope: Scope): Node => scope.block as unknown as Node;

/** A block in a loop makes fresh variables on each pass, which only a closure can tell. */
function homeOf(variable: Variable): Node {
  const { scope } = variable;
  const owner = blockOf(scope.variableScope);
  const captured = variable.references.some(({ from }) => from.variableScope !== scope.variableScope);
  if (!captured || !/^(block|for|switch|catch)$/.test(scope.type)) return owner;
  for (let node = blockOf(scope); node !== owner; node = parentOf(node)!) if (isLoop(node)) return blockOf(scope);
  return owner;
}

function yieldsPrimitive(node: Node): boolean {
  return node.type === 'Literal'
    ? !('regex' in node)
    : /^((Binary|Unary|Update)Expression|TemplateLiteral)$/.test(node.type);
}

function getsPrimitive(target: Node): boolean {
  const parent = parentOf(target)!;
  if (parent.type === 'VariableDeclarator') return parent.init !== null && yieldsPrimitive(parent.init);
  if (parent.type !== 'AssignmentExpression') return parent.type === 'UpdateExpression';
  return !['=', '&&=', '||=', '??='].includes(parent.operator) || yieldsPrimitive(parent.right);
}

/** The scope manager counts the `x` in `typeof x` as a value, even in a type. */
function isInType(node: Node): boolean {
  const parent = parentOf(node)!;
  return /^TS(TypeReference|TypeQuery|ClassImplements|InterfaceHeritage)$/.test(parent.type)
    ? true
    : parent.type === 'TSQualifiedName' && isInType(parent);
}

export function isDirectEval(node: Node): boolean {
  return (
    node.type === 'CallExpression' && !node.optional && node.callee.type === 'Identifier' && node.callee.name === 'eval'
  );
}

const analyseScopes = ({ program, kind }: Pick<Parsed, 'program' | 'kind'>): ReturnType<typeof analyze> =>
  analyze(program as never, {
    sourceType: kind === 'module' ? 'module' : 'script',
    globalReturn: kind === 'commonjs',
    childVisitorKeys: visitorKeys,
    jsxPragma: null,
    lib: [],
  });

export class Scopes {
  readonly manager: ScopeManager;
  readonly #variables = new Map<unknown, Variable>();
  readonly #globals = new Set<unknown>();
  readonly #bindings = new Map<Variable, Binding>();
  /** Scopes whose variables `eval` or `with` can reach. */
  readonly #exposed = new Set<Scope>();

  constructor({ program, kind }: Parsed) {
    this.manager = analyseScopes({ program, kind });
    for (const scope of this.manager.scopes) {
      for (const variable of scope.variables)
        for (const name of variable.identifiers) this.#variables.set(name, variable);
      for (const { identifier, resolved } of scope.references) {
        if (resolved) this.#variables.set(identifier, resolved);
        else this.#globals.add(identifier);
      }
    }
    walk(program, (node) => {
      if (!isDirectEval(node) && node.type !== 'WithStatement') return;
      for (let scope: Scope | null = this.#scopeAt(node); scope !== null; scope = scope.upper) this.#exposed.add(scope);
    });
  }

  /** Nothing for a global. */
  resolve(identifier: Node): Binding | undefined {
    const variable = this.#variables.get(identifier);
    return variable && this.#bindingOf(variable);
  }

  /** Whether a name is used as a variable that the file does not declare. */
  isGlobal(identifier: Node): boolean {
    return this.#globals.has(identifier);
  }

  /** The variables that code at `node` can name, nearest first. */
  visibleAt(node: Node): Binding[] {
    const visible = new Map<string, Binding>();
    for (let scope: Scope | null = this.#scopeAt(node); scope !== null; scope = scope.upper) {
      for (const variable of scope.variables) {
        const binding = variable.defs.length > 0 && variable.isValueVariable ? this.#bindingOf(variable) : undefined;
        if (binding && !(binding.importedBy && binding.isOnlyType) && !visible.has(variable.name))
          visible.set(variable.name, binding);
      }
    }
    return [...visible.values()];
  }

  /** The variable that a name would stand for at `node`. */
  lookUp(name: string, node: Node): Binding | undefined {
    let scope: Scope | null = this.#scopeAt(node);
    while (scope !== null && !scope.set.has(name)) scope = scope.upper;
    return scope === null ? undefined : this.#bindingOf(scope.set.get(name)!);
  }

  /** The parameters and top-level declarations of a function. */
  declaredBy(node: Node): Binding[] {
    return this.#own(node).variables.flatMap((variable) =>
      variable.defs.length > 0 ? (this.#bindingOf(variable) ?? []) : [],
    );
  }

  usesArguments(node: Node): boolean {
    const variable = this.#own(node).set.get('arguments');
    return variable !== undefined && variable.defs.length === 0 && variable.references.length > 0;
  }

  isStrict(node: Node): boolean {
    return this.#own(node).isStrict;
  }

  isStrictAt(node: Node): boolean {
    return this.#scopeAt(node).isStrict;
  }

  isExposed(node: Node): boolean {
    return this.#exposed.has(this.#own(node));
  }

  #own(node: Node): Scope {
    return this.manager.acquire(node as never, true)!;
  }

  #scopeAt(node: Node): Scope {
    for (let above = parentOf(node)!; ; above = parentOf(above)!) {
      const scope = this.manager.acquire(above as never, true);
      if (scope !== null) return scope;
    }
  }

  #bindingOf(variable: Variable): Binding | undefined {
    const { defs, references, scope } = variable;
    // `declare const x` only describes a global.
    if (
      defs.length > 0 &&
      defs.every(({ node, parent }) => 'declare' in (parent ?? node) && (parent ?? node)['declare' as never])
    ) {
      return undefined;
    }
    let binding = this.#bindings.get(variable);
    if (binding !== undefined) return binding;
    const [first] = defs as Partial<typeof defs>;
    const declaredAs =
      first?.type === ('Variable' as never)
        ? (first!.parent as unknown as NodeOf<'VariableDeclaration'>).kind
        : undefined;
    const isParameter = defs.some(({ type }) => type === ('Parameter' as never));
    const importedBy = /^Import.*Specifier$/.test(first?.node.type ?? '') ? (first!.node as never) : undefined;
    const constant =
      importedBy !== undefined || (declaredAs !== undefined && declaredAs !== 'var' && declaredAs !== 'let');
    const reassigned =
      references.some((reference) => reference.isWrite() && !reference.init) || this.#exposed.has(scope);
    const aliased = isParameter && !scope.isStrict && (scope.set.get('arguments')?.references.length ?? 0) > 0;
    const initialised = defs.some(({ type }) => /^(Variable|Parameter|CatchClause)$/.test(type));
    binding = {
      name: variable.name,
      id: this.#bindings.size,
      home: homeOf(variable),
      stable:
        importedBy === undefined && (constant || (!reassigned && !aliased && declaredAs !== 'var' && defs.length <= 1)),
      written: initialised || (reassigned && !constant),
      constant,
      isPrimitive:
        declaredAs !== undefined &&
        defs.length === 1 &&
        scope.type !== ('tsModule' as never) &&
        !this.#exposed.has(scope) &&
        references.some((reference) => reference.init) &&
        references.every((reference) => !reference.isWrite() || getsPrimitive(reference.identifier as unknown as Node)),
      declarations: defs.length,
      isParameter,
      isTopLevel: blockOf(scope).type === 'Program',
      isOnlyType:
        references.length > 0 && references.every(({ identifier }) => isInType(identifier as unknown as Node)),
      start: first?.name.range[0] ?? 0,
      importedBy,
    };
    this.#bindings.set(variable, binding);
    return binding;
  }
}
