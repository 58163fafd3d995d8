// The mutate mode: the switch mode, with each mutable expression beside its mutants.
//
//   a < b     =>   (mutates(7) ? variant === 0 ? (a <= b) : (a > b) : a < b)
//   f();      =>   if (mutates(8)); else f();
//
// One text holds all mutants, and each run turns one on. With none on, the program does what the original does.
import type { SwitchProbe } from '../../analysis/steering/install.ts';
import type { CountedMutant } from '../../trace/counters.ts';
import { RUNTIME, type Span } from '../../trace/format.ts';
import { isTypeOnly, spanOf, unwrap, walk, type Node } from '../ast.ts';
import { keptForCompilers } from '../compiler-syntax.ts';
import type { Probing } from '../coverage/count.ts';
import { parseExpression, type Parsed } from '../parse.ts';
import { Scopes } from '../scopes.ts';
import { bareAssertionOf } from '../test-code.ts';
import { OPERATORS } from './operators.ts';
import { isValue, mutationPointOf } from './points.ts';
import { wrongVariables } from './variables.ts';

type Change = Pick<CountedMutant, 'operator' | 'span' | 'text'> & { code: string };

const probe = (name: SwitchProbe): string => `${RUNTIME}.${name}`;
const DELETABLE = /^(Expression|Break|Continue|Return|Throw)Statement$/;
const IS_STATEMENT = /Statement$|Declaration$/;

/** The changes at each mutation point, and the statements that can be deleted. */
function plan(parsed: Parsed, steers: boolean, isMutable: (statement: Node) => boolean): Map<Node, Change[]> {
  const { text, program, comments } = parsed;
  const scopes = new Scopes(parsed);
  const operators = [...OPERATORS, ['variable', wrongVariables(parsed, scopes)] as (typeof OPERATORS)[number]];
  let blank = '';
  for (const [start, end] of comments) blank += text.slice(blank.length, start) + ' '.repeat(end - start);
  blank += text.slice(blank.length);

  const isKept = keptForCompilers(parsed, scopes);
  const points = new Map<Node, Change[]>();
  const mutable = new Set<Node | null>();
  walk(program, (node, parent) => {
    if (isTypeOnly(node) || isKept(node)) return false;
    const isOwnUnit =
      IS_STATEMENT.test(node.type) &&
      !/^(For\w*Statement|ExportNamedDeclaration)$/.test(node.type === 'VariableDeclaration' ? parent!.type : '');
    if (isMutable(node) || (!isOwnUnit && mutable.has(parent))) mutable.add(node);
    if (!mutable.has(node) || parent === null) return;
    if (
      DELETABLE.test(node.type) &&
      (node as { directive?: string }).directive == null &&
      parent.type !== 'LabeledStatement' &&
      !bareAssertionOf(node)
    )
      points.set(node, [
        {
          operator: 'deletion',
          span: spanOf(node),
          text: 'body' in parent && Array.isArray(parent.body) ? '' : ';',
          code: '',
        },
      ]);
    const point = isValue(node) ? mutationPointOf(node, text, steers) : undefined;
    if (point === undefined) return;
    const changes = points.get(point) ?? [];
    const codeOf = ([start, end]: Span, edit: string): string =>
      (blank.slice(point.start, start) + edit + blank.slice(end, point.end)).replace(/\s*[\n\r\u2028\u2029]\s*/g, ' ');
    for (const [operator, edits] of operators) {
      for (const [span, edit] of edits(node, blank)) {
        const code = codeOf(span, edit);
        const isNew = code !== codeOf([point.start, point.start], '') && changes.every((each) => each.code !== code);
        // A part that is moved up may not be allowed there: `new a?.b`, say.
        if (isNew && (point === node ? operator !== 'chaining' || isAllowed(code) : isAllowed(code)))
          changes.push({ operator, span, text: edit, code });
      }
    }
    if (changes.length > 0) points.set(point, changes);
  });
  return points;
}

function isAllowed(code: string): boolean {
  const parsed = parseExpression(`async function*(){(${code})}`);
  let losesParentheses = false;
  // Some versions of esbuild print `new (a?.b)()` and its like without the parentheses, which is a syntax error.
  if (parsed !== undefined && code.includes('?.'))
    walk(parsed, (node) => {
      const head = node.type === 'NewExpression' ? node.callee : 'tag' in node ? node.tag : undefined;
      losesParentheses ||= head !== undefined && unwrap(head).type === 'ChainExpression';
    });
  return parsed !== undefined && !losesParentheses;
}

/** `starts` are the offsets of the statements to mutate. Without them, all are. */
export function mutants(parsed: Parsed, steers: boolean, starts: number[] | undefined): Probing {
  const wanted = starts && new Set(starts);
  const points =
    wanted?.size === 0 ? new Map<Node, Change[]>() : plan(parsed, steers, (node) => wanted?.has(node.start) ?? true);
  return ({ output, addMutants }, node) => {
    const changes = points.get(node);
    const counter = changes && addMutants(changes.map(({ operator, span, text }) => ({ operator, span, text })));
    if (counter === undefined) return;
    const isOn = `${probe('mutates')}(${counter})`;
    if (changes![0].operator === 'deletion') return output.open(node.start, `if(${isOn});else `);
    const choice = changes!.map(({ code }, i) =>
      i === changes!.length - 1 ? `(${code})` : `${probe('variant')}===${i}?(${code}):`,
    );
    output.open(node.start, `(${isOn}?${choice.join('')}:${node.type === 'SequenceExpression' ? '(' : ''}`);
    output.close(node.end, node.type === 'SequenceExpression' ? '))' : ')');
  };
}
