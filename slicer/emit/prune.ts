// Cuts a program down to some of its statements, and to what those need in order to run.
import { isFunction, isLoop, isTypeOnly, parentOf, spanOf, targetsOf, walk, type Node } from '../../instrument/ast.ts';
import type { Span } from '../../trace/format.ts';
import { contains } from '../../trace/spans.ts';
import type { Syntax } from '../potential/syntax.ts';

export interface Pruned {
  text: string;
  /** For each line of `text`, from 0, that of the original. */
  lines: number[];
  /** The statements that it has whole, or as heads. */
  holds(span: Span): boolean;
}

const LIST = /^(Program|BlockStatement|SwitchCase|StaticBlock|TSModuleBlock)$/;

/** What can be left out by itself. */
function isRemovable(node: Node): boolean {
  const parent = parentOf(node);
  if (parent === undefined || node.type === 'BlockStatement') return false;
  if (LIST.test(parent.type)) return !('test' in parent && parent.test === node);
  if (parent.type === 'IfStatement') return parent.test !== node;
  return (isLoop(parent) || parent.type === 'LabeledStatement') && 'body' in parent && parent.body === node;
}

function statementAround(node: Node | undefined): Node | undefined {
  return node === undefined || isRemovable(node) ? node : statementAround(parentOf(node));
}

/** The function, loop or `switch` that a jump leaves. */
function leftBy(jump: Node): Node | undefined {
  const label = 'label' in jump ? (jump.label as { name: string } | null)?.name : undefined;
  const isLeft = (node: Node): boolean => {
    if (jump.type === 'ReturnStatement' || jump.type === 'ThrowStatement')
      return isFunction(node) || (jump.type === 'ThrowStatement' && node.type === 'TryStatement');
    if (label !== undefined) return node.type === 'LabeledStatement' && node.label.name === label;
    return isLoop(node) || (jump.type === 'BreakStatement' && node.type === 'SwitchStatement');
  };
  let node = parentOf(jump);
  while (node !== undefined && !isLeft(node)) node = parentOf(node);
  return node;
}

class Selection {
  readonly kept = new Set<Node>();
  /** Declarations that are there only for their names. */
  readonly bare = new Set<Node>();
  readonly #syntax: Syntax;

  constructor(syntax: Syntax) {
    this.#syntax = syntax;
  }

  keep(node: Node | undefined): void {
    const statement = statementAround(node);
    if (statement === undefined || this.kept.has(statement)) return;
    this.kept.add(statement);
    this.keep(parentOf(statement));
    walk(statement, (inner) => {
      if (inner !== statement && isRemovable(inner)) return false;
      const binding = inner.type === 'Identifier' ? this.#syntax.bindingOf(inner) : undefined;
      if (binding) this.#declare(this.#syntax.nodeAt([binding.start, binding.start + binding.name.length]));
      return true;
    });
  }

  #declare(name: Node | undefined): void {
    const statement = statementAround(name);
    const declarator = name && parentOf(name);
    const isValue =
      declarator?.type === 'VariableDeclarator' &&
      !(declarator.init && /Function|Class|Call/.test(declarator.init.type));
    if (statement?.type !== 'VariableDeclaration' || !isValue) return this.keep(statement);
    this.bare.add(statement);
    this.keep(parentOf(statement));
  }
}

function editsOf({ parsed: { program, comments, text } }: Syntax, { kept, bare }: Selection): [Span, string][] {
  const edits: [Span, string][] = [];
  walk(program, (node) => {
    if (!isRemovable(node) || kept.has(node)) return true;
    const names = (): string[] => targetsOf(node).map((each) => ('name' in each ? String(each.name) : ''));
    const replacement =
      node.type === 'VariableDeclaration' && bare.has(node)
        ? `${node.kind === 'var' ? 'var' : 'let'} ${names().join(', ')};`
        : LIST.test(parentOf(node)!.type)
          ? ''
          : '{}';
    edits.push([spanOf(node), replacement]);
    return false;
  });
  // A comment goes with the code before it on its line, or else with the code after it.
  const isGone = (offset: number): boolean =>
    edits.some(([[from, to], put]) => put === '' && from <= offset && offset < to);
  const orphans = comments.filter(([start, end]) => {
    const before = /\S[ \t]*$/.exec(text.slice(Math.max(start - 200, 0), start));
    const next = end + /^(?:\s|\/\/.*|\/\*[^]*?\*\/)*/.exec(text.slice(end))![0].length;
    return (
      !edits.some(([[from, to]]) => from <= start && end <= to) && isGone(before ? start - before[0].length : next)
    );
  });
  return [...edits, ...orphans.map((span): [Span, string] => [span, ''])].sort(([a], [b]) => a[0] - b[0]);
}

/** `wanted` are spans inside the statements to keep, and `ran` those of all the code that ran. */
export function prune(syntax: Syntax, wanted: Span[], ran: Span[]): Pruned {
  const hasRun = (outer: Span): boolean => ran.some((span) => contains(outer, span));
  const { program, text, lines } = syntax.parsed;
  const selection = new Selection(syntax);
  const statements: Node[] = [];
  walk(program, (node) => void (isRemovable(node) && statements.push(node)));
  const around = ([start, end]: Span): Node | undefined =>
    statements.findLast((node) => node.start <= start && end <= node.end);
  for (const span of wanted) selection.keep(around(span));
  for (const node of statements)
    if ('directive' in node && node.directive && parentOf(node) === program) selection.keep(node);
  // A jump has no value, but what follows it must stay skipped.
  for (let size = 0; size < selection.kept.size;) {
    size = selection.kept.size;
    for (const jump of statements.filter((node) => /^(Break|Continue|Return|Throw)Statement$/.test(node.type))) {
      const [holder, left] = [statementAround(parentOf(jump)), leftBy(jump)];
      const isLast = left !== undefined && isFunction(left) && parentOf(parentOf(jump)!) === left;
      if (left && !isLast && selection.kept.has(holder!) && hasRun(spanOf(jump))) selection.keep(jump);
    }
  }
  const mentions = (name: string): boolean =>
    [...selection.kept].some((node) => text.slice(node.start, node.end).includes(name));
  for (const node of statements)
    if (isTypeOnly(node) && 'id' in node && mentions((node.id as { name: string }).name)) selection.keep(node);

  // Each removal leaves its line breaks, so that the lines can be matched before the empty ones go.
  let [pruned, at] = ['', 0];
  for (const [[start, end], put] of editsOf(syntax, selection)) {
    pruned += text.slice(at, start) + put + text.slice(start, end).replace(/[^\r\n\u2028\u2029]/g, '');
    at = end;
  }
  const rows = (pruned + text.slice(at)).split(/\r\n|[\r\n\u2028\u2029]/).map((row, i) => ({ row, line: i + 1 }));
  const quoted: Span[] = [];
  walk(
    program,
    (node) =>
      void (node.type === 'TemplateLiteral' && selection.kept.has(statementAround(node)!) && quoted.push(spanOf(node))),
  );
  const isQuoted = (line: number): boolean =>
    quoted.some(([start, end]) => lines.lineOf(start) <= line && line <= lines.lineOf(end));
  const left = rows
    .filter(({ row, line }) => row.trim() !== '' || lines.textOf(line).trim() === '' || isQuoted(line))
    .filter(
      ({ row, line }, i, all) => row.trim() !== '' || isQuoted(line) || (i > 0 && !/^\s*$|\{\s*$/.test(all[i - 1].row)),
    );
  return {
    text: `${left
      .map(({ row, line }) => (isQuoted(line) ? row : row.trimEnd()))
      .join('\n')
      .trimEnd()}\n`,
    lines: left.map(({ line }) => line),
    holds: (span) => selection.kept.has(around(span)!),
  };
}
