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

/** The innermost titles that are fixed. Of one that is not, its longest part, unless the suites around it say more. */
function nameOf(titles: string[][]): string {
  const worked = titles.findLastIndex((parts) => parts.length > 1);
  if (worked < titles.length - 1 || worked < 0) return titles.slice(worked + 1).join(' > ');
  const names = [...titles[worked].map((part) => part.trim()), nameOf(titles.slice(0, worked))];
  return names.reduce((longest, name) => (name.length > longest.length ? name : longest));
}

/** `title` is what a runner has seen of a title that is worked out as the tests run. Nothing outside any test. */
export function testNameAt({ program, lines }: Parsed, line: number, title?: string): string | undefined {
  const titles: string[][] = [];
  walk(program, (node) => {
    if (lines.lineOf(node.start) > line || lines.lineOf(node.end) < line) return false;
    if (node.type !== 'CallExpression' || !node.arguments.slice(1).some(isFunction)) return;
    const { callee } = node;
    const chain = chainOf(callee.type === 'TaggedTemplateExpression' ? callee.tag : callee);
    if (DECLARATION.test(chain)) titles.push(partsOf(node.arguments[0], /\.(?:each|for)\b/.test(chain)));
  });
  if (title !== undefined && titles.at(-1)?.length !== 1) titles.splice(-1, 1, [title]);
  return nameOf(titles) || undefined;
}
