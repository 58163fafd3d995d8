// The name of the test that a line is in, as far as the text tells it.
import { isFunction, unwrap, walk, type Node } from './ast.ts';
import type { Parsed } from './parse.ts';
import { chainOf } from './test-code.ts';

const DECLARATION = /^(?:(?:t|tap)\.test|[fx]?(?:it|describe)|test|tape|suite|context|specify)(?:\.\w+(?:\(\))?)*$/;
/** What `each` puts a case's values in for. */
const PLACEHOLDER = /%[#$a-z]|\$[\w.]+/;

/** Those parts of a title that are the same in every run. There is only one if that holds for all of it. */
function partsOf(given: Node, isTable: boolean): string[] {
  const title = unwrap(given);
  const texts =
    title.type === 'TemplateLiteral'
      ? title.quasis.map(({ value }) => value.cooked ?? '')
      : title.type === 'Literal'
        ? [String(title.value)]
        : ['', ''];
  return isTable ? texts.flatMap((text) => text.split(PLACEHOLDER)) : texts;
}

/** The titles of the test and of the suites around it, or else a part of one. Nothing outside any test. */
export function testNameAt({ program, lines }: Parsed, line: number): string | undefined {
  const titles: string[][] = [];
  walk(program, (node) => {
    if (lines.lineOf(node.start) > line || lines.lineOf(node.end) < line) return false;
    if (node.type !== 'CallExpression' || !node.arguments.slice(1).some(isFunction)) return;
    const { callee } = node;
    const chain = chainOf(callee.type === 'TaggedTemplateExpression' ? callee.tag : callee);
    if (DECLARATION.test(chain)) titles.push(partsOf(node.arguments[0], /\.(?:each|for)\b/.test(chain)));
  });
  // A title that is all worked out as the tests run says nothing, so the suite around it has to do.
  while (titles.at(-1)?.join('').trim() === '') titles.pop();
  const isWorkedOut = titles.findLastIndex((parts) => parts.length > 1);
  if (isWorkedOut < titles.length - 1) return titles.slice(isWorkedOut + 1).join(' > ');
  return titles
    .at(-1)
    ?.toSorted((a, b) => b.length - a.length)[0]
    .trim();
}
