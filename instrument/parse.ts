import { parseSync, type ParserOptions, type ParseResult, type Program } from 'oxc-parser';
import { LineIndex } from '../support/line-index.ts';
import { refuse } from '../support/problem.ts';
import type { Span } from '../trace/format.ts';
import { walk, type Node } from './ast.ts';
import { scriptsOf } from './component-scripts.ts';

export type ModuleKind = 'module' | 'commonjs';

export interface Parsed {
  /** As the user knows it. */
  path: string;
  text: string;
  lines: LineIndex;
  program: Program;
  comments: Span[];
  kind: ModuleKind;
  /** Whether it has TypeScript or JSX, which Node cannot run. */
  needsCompiling: boolean;
  /** Whether it has something that CommonJS cannot express. */
  needsModule: boolean;
  /** Of its syntax tree. */
  depth: number;
}

function languageOf(path: string): ParserOptions['lang'] {
  return /\.[cm]?ts$/.test(path) ? 'ts' : path.endsWith('.tsx') ? 'tsx' : 'jsx';
}

function attempt(path: string, text: string, sourceType: ModuleKind): ParseResult {
  const scripts = /\.(?:vue|svelte)$/.test(path) ? scriptsOf(text) : undefined;
  return parseSync(path, scripts?.code ?? text, {
    lang: scripts?.language ?? languageOf(path),
    sourceType,
    // The scope manager expects TypeScript's fields on every node.
    astType: 'ts',
    preserveParens: false,
    range: true,
    // The two scripts of a component may each declare the same name.
    showSemanticErrors: scripts === undefined,
  });
}

const errorsOf = (result: ParseResult): ParseResult['errors'] =>
  result.errors.filter((error) => error.severity === ('Error' as never));
const positionOf = (result: ParseResult): number => errorsOf(result)[0].labels.at(-1)?.start ?? 0;

/** Node gives up at a tenth of this. Far past it the parser overflows its own stack, and that ends the process. */
const DEEPEST = 20_000;

/** Brackets in strings count too, but no real file leaves so many of those open. */
function checkBrackets(file: string, text: string): void {
  for (let at = 0, open = 0; at < text.length && text.length > DEEPEST; at++) {
    const unit = text[at];
    if (unit === ')' || unit === ']' || unit === '}') open--;
    else if ((unit === '(' || unit === '[' || unit === '{') && ++open > DEEPEST)
      refuse('too-large', `It nests over ${DEEPEST} brackets deep`, undefined, { file });
  }
}

/** Without `expected`, a file is CommonJS unless only a module can hold it, as in Node. */
export function parse(path: string, text: string, expected?: ModuleKind): Parsed {
  checkBrackets(path, text);
  const lines = new LineIndex(text);
  let kind = expected ?? 'commonjs';
  let result = attempt(path, text, kind);
  if (kind === 'commonjs' && (errorsOf(result).length > 0 || result.module.hasModuleSyntax)) {
    const asModule = attempt(path, text, 'module');
    const better =
      errorsOf(asModule).length === 0 || (errorsOf(result).length > 0 && positionOf(asModule) > positionOf(result));
    if (better) [kind, result] = ['module', asModule];
  }
  if (errorsOf(result).length > 0) {
    const offset = positionOf(result);
    const line = lines.lineOf(offset);
    refuse(
      'syntax-error',
      `Syntax error: ${errorsOf(result)[0].message}`,
      errorsOf(result)[0].helpMessage ?? 'Mend the file, and run again.',
      { file: path, line, column: lines.columnOf(offset), text: lines.textOf(line) },
    );
  }

  const { program } = result;
  let needsCompiling = languageOf(path) !== 'jsx' || path.endsWith('.jsx');
  let needsModule = result.module.importMetas.length > 0;
  let depth = 0;
  const ancestors: Node[] = [];
  const isFunctionLike = ({ type }: Node): boolean => type.includes('Function');
  walk(program, (node, parent) => {
    (node as { parent?: Node | null }).parent = parent;
    if (node.type.startsWith('JSX')) needsCompiling = true;
    while (ancestors.length > 0 && ancestors.at(-1) !== parent) ancestors.pop();
    depth = Math.max(depth, ancestors.push(node));
    const awaits = node.type === 'AwaitExpression' || (node.type === 'ForOfStatement' && node.await);
    if (awaits && !ancestors.some(isFunctionLike)) needsModule = true;
  });
  const comments = result.comments.map(({ start, end }): Span => [start, end]);
  return { path, text, lines, program, comments, kind, needsCompiling, needsModule, depth };
}

/** For code that a program makes at run time, which is plain JavaScript and no module. */
export function parseScript(text: string): Parsed {
  const parsed = parse('generated.js', text, 'commonjs');
  if (parsed.kind !== 'commonjs' || parsed.needsCompiling) throw new SyntaxError('It is not a script');
  return parsed;
}

/** Parses what a user typed as an expression; nothing if it is not one. */
export function parseExpression(text: string): Node | undefined {
  checkBrackets('the expression', text);
  const result = parseSync('expression.ts', `(${text}\n)`, { preserveParens: false });
  const [statement, ...more] = result.program.body;
  return errorsOf(result).length === 0 && more.length === 0 && statement?.type === 'ExpressionStatement'
    ? statement.expression
    : undefined;
}
