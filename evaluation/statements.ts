// From a line of a source to the statements that a ranking would list for it.
import { childrenOf, isFunction, parentOf, walk, type Node } from '../instrument/ast.ts';
import { isCounted, statementsOf } from '../instrument/coverage/count.ts';
import type { Parsed } from '../instrument/parse.ts';

/** What `locate` ranks. An exported declaration stands for its `export`, and a loop for the declaration in its head. */
function isRankable(node: Node): boolean {
  const parent = parentOf(node);
  if (!parent || node.type === 'ExportNamedDeclaration') return false;
  if (parent.type === 'ArrowFunctionExpression') return node === parent.body && node.type !== 'BlockStatement';
  if (parent.type === 'PropertyDefinition') return node === parent.value && !isFunction(node);
  return isCounted(node) && !(node.type === 'VariableDeclaration' && parent.type.startsWith('For'));
}

export class StatementLines {
  readonly #source: Parsed;
  readonly #starts = new Set<number>();

  constructor(source: Parsed) {
    this.#source = source;
    walk(source.program, (node) => void (isRankable(node) && this.#starts.add(this.#lineOf(node))));
  }

  #lineOf(node: Node): number {
    return this.#source.lines.lineOf(node.start);
  }

  #innermost(holds: (node: Node) => boolean): Node {
    let node: Node = this.#source.program;
    for (let child; (child = childrenOf(node).find(holds));) node = child;
    return node;
  }

  /** The head of a function stands for its first statement, and never for the one that defines it. */
  #holding(inner: Node): number | undefined {
    for (let node: Node | undefined = inner; node !== undefined; node = parentOf(node)) {
      if (isRankable(node)) return this.#lineOf(node);
      const callable =
        node.type === 'MethodDefinition' || (node.type === 'Property' && node.method) ? node.value : node;
      if (isFunction(callable) && callable.body) {
        const first = callable.body.type === 'BlockStatement' ? callable.body.body.find(isCounted) : callable.body;
        return first && this.#lineOf(first);
      }
    }
    return undefined;
  }

  /** The first line of the statement that a line belongs to. */
  of(line: number): number | undefined {
    if (this.#starts.has(line)) return line;
    const { lines } = this.#source;
    const text = lines.textOf(line);
    const [, skipped] = /^(\s*(?:\}\s*(?=else|catch|finally)|else\s+|export\s+(?:default\s+)?)?)/.exec(text)!;
    const offset = lines.startOf(line) + skipped.length;
    const inner = this.#innermost(({ start, end }) => start <= offset && offset < end);
    // A comment, or the brace that ends a function, is in no statement of that function.
    const isBetween = inner.type === 'BlockStatement' && offset > inner.start && isFunction(parentOf(inner)!);
    return isBetween ? undefined : this.#holding(inner);
  }

  /** For code that is missing before a line: the statements on either side in its block, or the one around it. */
  beside(line: number): number[] {
    const offset = this.#source.lines.startOf(line);
    let inner = this.#innermost(({ start, end }) => start < offset && offset < end);
    if (inner.type === 'SwitchStatement') inner = inner.cases.findLast(({ end }) => end <= offset) ?? inner;
    const siblings = statementsOf(inner)?.filter(isCounted) ?? [];
    const near = [siblings.findLast(({ end }) => end <= offset), siblings.find(({ start }) => start >= offset)];
    const lines = near.flatMap((node) => (node ? this.#lineOf(node) : []));
    return lines.length > 0 ? lines : [this.#holding(inner) ?? []].flat();
  }
}
