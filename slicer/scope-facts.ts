// Works out from the sources which scope each site is in, and which variables and functions it touches.
import type { Scope as Analysed, Variable } from '@typescript-eslint/scope-manager';
import { isFunction, isLoop, parentOf, spanOf, unwrap, walk, type Node } from '../instrument/ast.ts';
import { getOrInsert, groupBy } from '../support/maps.ts';
import type { Site, Source, Span } from '../trace/format.ts';
import type { ScopeFacts, SiteScope } from '../trace/frames/scopes.ts';
import { isDefinition, isDeletion, isLoopTest } from '../trace/sites.ts';
import { contains, isSameSpan } from '../trace/spans.ts';
import type { Trace } from '../trace/trace.ts';
import { SyntaxTrees, type SyntaxTree } from './syntax-trees.ts';

const blockOf = (scope: Analysed): Node => scope.block as unknown as Node;
const isIn = (node: Node | null, span: Span): boolean => node !== null && contains(spanOf(node), span);
const keyOf = ([start, end]: Span): string => `${start} ${end}`;

const isFieldName = (node: Node): boolean => parentOf(parentOf(node)!)?.type === 'ClassBody';

/** What the site of a function covers: for a method that takes in its key. */
function wholeOf(node: Node): Node {
  const holder = parentOf(node)!;
  const isMethod =
    holder.type === 'Property' ? holder.method || holder.kind !== 'init' : holder.type === 'MethodDefinition';
  return isMethod && 'value' in holder && holder.value === node ? holder : node;
}

class SourceScopes {
  readonly #facts: ScopeFacts;
  readonly #source: Source;
  /** By the offset of a name. */
  readonly #variables = new Map<number, Variable>();
  readonly #ids = new Map<Variable | string, number>();
  /** By the span of a function's site, and by that of a field. */
  readonly #bodies = new Map<string, number>();
  readonly #fields = new Map<string, number>();
  /** For each scope, the ones inside it that are no functions. */
  readonly #blocks = new Map<number, [Node, number][]>();
  readonly #nodes = new Map<string, Node>();
  /** By the offset of their `catch`. */
  readonly #tries = new Map<number, Node>();
  readonly #finalizers: Node[] = [];
  readonly #loopTests: Map<string, Site[]>;
  readonly #top: number;

  constructor(facts: ScopeFacts, source: Source, { parsed: { program }, scopes: { manager } }: SyntaxTree) {
    this.#facts = facts;
    this.#source = source;
    this.#loopTests = groupBy(source.sites.filter(isLoopTest), ({ statement }) => keyOf(statement));
    this.#top = facts.scopes.push({ body: facts.scopes.length, depth: 0, rounds: [], variables: [] }) - 1;
    walk(program, (node, parent) => {
      if (node.type === 'TryStatement' && node.finalizer) this.#finalizers.push(node.finalizer);
      if (node.type === 'CatchClause') this.#tries.set(node.start, parent!);
      this.#nodes.set(keyOf(spanOf(node)), node);
      if (node.type === 'Identifier') this.#nodes.set(keyOf([node.start, node.start + node.name.length]), node);
    });
    this.#addScope(manager.globalScope!, this.#top);
  }

  /** The test of a loop, or its first site if it has none. */
  #roundOf(loop: Node & { body: Node }): number {
    const { sites, firstSite } = this.#source;
    const head: Span = loop.type === 'DoWhileStatement' ? [loop.body.end, loop.end] : [loop.start, loop.body.start];
    const [test] = this.#loopTests.get(keyOf(head)) ?? [];
    const isFirst = (site: Site): boolean => !isDefinition(site) && isIn(loop.body, site.span);
    return firstSite + (test ? sites.indexOf(test) : sites.findIndex(isFirst));
  }

  #newScope(analysed: Analysed, parent: number): number {
    const { scopes } = this.#facts;
    const [node, id] = [blockOf(analysed), scopes.length];
    const field = analysed.type === ('class-field-initializer' as never) ? parentOf(node)! : undefined;
    const isField = field !== undefined && 'static' in field && !field.static;
    if (isField || (analysed.type === ('function' as never) && isFunction(node))) {
      (isField ? this.#fields : this.#bodies).set(keyOf(spanOf(field ?? wholeOf(node))), id);
      const flags = !isField && isFunction(node) && { isAsync: node.async, isGenerator: node.generator };
      scopes.push({ parent, body: id, depth: scopes[parent].depth + 1, rounds: [], variables: [], ...flags });
      return id;
    }
    const { body } = scopes[parent];
    const rounds: number[] = [];
    let at: Node | undefined = isFunction(node) ? parentOf(node) : node;
    for (; at && !isFunction(at) && this.#fields.get(keyOf(spanOf(at))) !== body; at = parentOf(at))
      if (isLoop(at)) rounds.push(this.#roundOf(at as Node & { body: Node }));
    const depth = scopes[body].depth + rounds.length;
    scopes.push({ parent, body, depth, rounds, variables: [], isCopied: node.type === 'ForStatement' || undefined });
    if (!isFunction(node)) getOrInsert(this.#blocks, parent, () => []).push([node, id]);
    return id;
  }

  #addScope(analysed: Analysed, parent: number): void {
    const id = blockOf(analysed).type === 'Program' ? parent : this.#newScope(analysed, parent);
    for (const variable of analysed.variables.filter(({ defs, isValueVariable }) => defs[0] && isValueVariable)) {
      const isConstant = variable.references.every((each) => !each.isWrite() || each.init);
      const isVar = variable.defs.some(({ parent }) => parent && 'kind' in parent && parent.kind === 'var');
      this.#ids.set(variable, this.#declare(variable.name, id, isConstant && !isVar));
      for (const { range } of variable.identifiers) this.#variables.set(range[0], variable);
    }
    for (const { identifier, resolved } of analysed.references)
      if (resolved) this.#variables.set(identifier.range[0], resolved);
    for (const child of analysed.childScopes) this.#addScope(child, id);
  }

  #declare(name: string, scope: number, isConstant: boolean): number {
    const { scopes, variables } = this.#facts;
    scopes[scope].variables.push(variables.length);
    return variables.push({ name, scope, writers: [], isConstant }) - 1;
  }

  #scopeOf({ owner, span, statement }: Site): number {
    let scope = owner === undefined ? this.#top : this.#bodies.get(keyOf(this.#source.sites[owner].span))!;
    // The sites of a field have the owner that its class has.
    const field = this.#fields.get(keyOf(statement));
    if (field !== undefined && field > scope) scope = field;
    for (;;) {
      const inner = this.#blocks.get(scope)?.find(([node]) => isIn(node, span));
      if (inner === undefined) return scope;
      scope = inner[1];
    }
  }

  #variableAt(span: Span | undefined): number | undefined {
    const isName = span !== undefined && this.#nodes.get(keyOf(span))?.type === 'Identifier';
    const variable = isName ? this.#variables.get(span[0]) : undefined;
    return variable && this.#ids.get(variable);
  }

  /** A global counts as a variable of the top level. */
  #writtenBy(site: Site): number | undefined {
    const node = site.target && this.#nodes.get(keyOf(site.target));
    if (node?.type !== 'Identifier' || isDeletion(site) || isFieldName(node)) return undefined;
    return (
      this.#variableAt(site.target) ??
      getOrInsert(this.#ids, node.name, () => this.#declare(node.name, this.#top, false))
    );
  }

  #madeBy(given: Node | null | undefined, seen = new Set<Node>()): number[] {
    const node = given && unwrap(given);
    if (!node || seen.has(node)) return [];
    seen.add(node);
    const own = (each: Node): number | number[] =>
      this.#bodies.get(keyOf(spanOf(each))) ?? this.#fields.get(keyOf(spanOf(each))) ?? [];
    switch (node.type) {
      case 'Identifier': {
        const { defs = [], references = [] } = this.#variables.get(node.start) ?? {};
        const declared = defs.at(-1);
        const isFixed = /^(Function|Class)Name$/.test(declared?.type ?? '') && !references.some((r) => r.isWrite());
        return isFixed ? this.#madeBy(declared!.node as unknown as Node, seen) : [];
      }
      case 'Super': {
        let owner: Node | undefined = node;
        while (owner && !('superClass' in owner)) owner = parentOf(owner);
        return this.#madeBy(owner?.superClass, seen);
      }
      case 'VariableDeclarator':
        return this.#madeBy(node.init, seen);
      case 'AssignmentExpression':
        return this.#madeBy(node.right, seen);
      case 'ObjectExpression':
        return node.properties.flatMap(own);
      case 'ClassDeclaration':
      case 'ClassExpression':
        return [...node.body.body.flatMap(own), ...this.#madeBy(node.superClass, seen)];
      default:
        return isFunction(node) ? [own(node)].flat() : [];
    }
  }

  /** The expression whose functions a site takes in, calls, or looks up. */
  #subjectOf({ kind, target, operand, span }: Site): Node | undefined {
    const node = this.#nodes.get(keyOf((kind === 'call' ? target : operand) ?? span));
    return kind === 'read' && node?.type === 'MemberExpression' ? node.object : node;
  }

  addSites(): void {
    const { scopes, variables } = this.#facts;
    const { sites, firstSite } = this.#source;
    const awaits = new Map<number, number>();
    for (const [index, site] of sites.entries()) {
      if (isDefinition(site)) continue;
      const [id, scope] = [firstSite + index, this.#scopeOf(site)];
      const { body } = scopes[scope];
      const known: SiteScope = (this.#facts.sites[id] = { scope });
      const writes = site.kind === 'write' || site.kind === 'parameter' ? this.#writtenBy(site) : undefined;
      if (writes !== undefined) {
        known.writes = writes;
        variables[writes].writers.push(id);
        const loop = this.#variables.get(site.target![0])?.scope.block as Node | undefined;
        if (loop?.type === 'ForStatement' && isIn(loop.update, site.span)) known.advances = true;
      }
      for (const [input, [span]] of site.inputs.entries()) {
        const read = this.#variableAt(span);
        if (read !== undefined && scopes[variables[read].scope].body !== body)
          (known.captures ??= []).push([input, read]);
      }
      const makes = this.#madeBy(this.#subjectOf(site));
      if (makes.length > 0) known.makes = makes;
      const text = this.#source.text.slice(site.span[0], site.span[0] + 12);
      const isAwait = site.kind === 'value' && site.inputs.length === 2 && isSameSpan(site.inputs[1][0], site.span);
      if ((isAwait && text.startsWith('await')) || (isLoopTest(site) && /^for\s+await/.test(text))) {
        known.earlierAwait = awaits.get(body) ?? 0;
        awaits.set(body, id);
      }
      const awaited = awaits.has(body) ? sites[awaits.get(body)! - firstSite].span : undefined;
      const guards = (block: Node): boolean =>
        isIn(block, site.span) && !isIn(block, awaited!) && isIn(parentOf(block)!, awaited!);
      if (awaited && this.#finalizers.some(guards)) known.guardedAwait = awaits.get(body);
      if (site.kind === 'catch') known.tryStart = firstSite + this.#tryStartOf(index);
    }
  }

  #tryStartOf(index: number): number {
    const { sites } = this.#source;
    const statement = this.#tries.get(sites[index].span[0])!;
    let first = index;
    while (first > 0 && isIn(statement, sites[first - 1].span)) first--;
    return first;
  }
}

/** Of the sources that hold the given sites. */
export function scopeFactsOf(
  trace: Trace,
  sites: Iterable<number> = trace.sites.keys(),
  trees = new SyntaxTrees(),
): ScopeFacts {
  const facts: ScopeFacts = { scopes: [], variables: [], sites: {} };
  const sources = new Set(Array.from(sites, (id) => (trace.sites[id]?.asRun ?? trace.sites[id])?.file.source));
  for (const source of sources) {
    try {
      if (source !== undefined) new SourceScopes(facts, source, trees.of(source)).addSites();
    } catch (error) {
      if (!(error instanceof RangeError)) throw error; // nested too deeply for this thread
    }
  }
  return facts;
}
