// Makes a hunk parse without its file, by supplying the code that its brackets and keywords lack.
import type { Node } from '../../instrument/ast.ts';
import { changesOf, codeLines, LITERAL, type CodeLine, type Passage } from '../changes.ts';
import { parsed } from '../sources.ts';

/** What may have opened a bracket that a hunk closes. */
const OPENERS: Record<string, string[]> = {
  '}': [
    'if ($) {',
    '$ = {',
    'switch ($) { case $:',
    'try {',
    'class $ {',
    'async function* $() {',
    'do {',
    'interface $ {',
  ],
  ')': ['$(', 'if ($', '$($'],
  ']': ['['],
};
/** What may be around a hunk, or what it may stop in the middle of. */
const FRAMES = [
  ['', ''],
  ['', '$'],
  ['$ = {', '}'],
  ['class $ {', '}'],
  ['switch ($) { case $:', '}'],
  ['$', ''],
  ['if ($) {}', ''],
  ['$(', ')'],
  ['interface $ {', '}'],
];
const CLOSERS: Record<string, string> = { '{': '}', '(': ')', '[': ']' };
/** Comments, strings and regular expressions are matched so that their brackets are passed over. */
const TOKEN = new RegExp(
  [/\/\/.*|\/\*[^]*?\*\//, LITERAL, /(?:\b(?:try|do)\s*)?\{|[()[\]}]/].map(({ source }) => source).join('|'),
  'g',
);
const MOST_GUESSES = 64;
const CONTEXT = 3;

/** The brackets that a text closes but never opened, outermost first, and what closes those that it leaves open. */
function balanceOf(text: string): { unopened: string[]; ending: string } {
  const [unopened, open]: string[][] = [[], []];
  for (const [token] of text.matchAll(TOKEN)) {
    if (/^(try|do)/.test(token)) open.push(token.startsWith('try') ? '} finally {}' : '} while ($)');
    else if (token in CLOSERS) open.push(CLOSERS[token]);
    else if (token in OPENERS && open.pop() === undefined) unopened.unshift(token);
  }
  return { unopened, ending: open.reverse().join('\n') };
}

/** The likeliest first: each opener's place in its list is its cost. */
function beginningsOf(unopened: string[]): string[] {
  let guesses = [{ text: '', cost: 0 }];
  for (const closer of unopened) {
    guesses = guesses
      .flatMap(({ text, cost }) => OPENERS[closer].map((each, i) => ({ text: `${text}${each}\n`, cost: cost + i })))
      .sort((a, b) => a.cost - b.cost)
      .slice(0, MOST_GUESSES);
  }
  return guesses.map(({ text }) => text);
}

function complete(file: string, sides: CodeLine[][]): Node[] | undefined {
  // Private names and `super` are errors outside their class.
  const texts = sides.map((lines) =>
    lines
      .map(({ text }) => text)
      .join('\n')
      .replace(/#(?=[a-z_$])|\b(?=super\b)/gi, '$'),
  );
  const balances = texts.map(balanceOf);
  const beginnings = balances.map(({ unopened }) => beginningsOf(unopened));
  const scopes = /^(import|export)\s/m.test(texts.join('\n')) ? ['', ''] : ['async function* $() { for (;;) {', '}}'];
  for (const [head, tail] of FRAMES) {
    for (const guess of beginnings[0].keys()) {
      const programs: Node[] = [];
      for (const [i, text] of texts.entries()) {
        const [inner, outer] = tail === '$' ? [tail, ''] : ['', tail];
        const parts = [
          scopes[0],
          head,
          beginnings[i][guess] ?? beginnings[i][0],
          text,
          inner,
          balances[i].ending,
          outer,
          scopes[1],
        ];
        const source = parsed(file, parts.join('\n'));
        if (source === undefined) break;
        programs.push(source.program);
      }
      if (programs.length === texts.length) return programs;
    }
  }
  return undefined;
}

/** Programs before and after, for a whole hunk or else for each of its changes. Nothing for one that cannot be read. */
export function fragmentsOf(file: string, passage: Passage): (Node[] | undefined)[] {
  const changes = changesOf(passage);
  if (changes.length === 0) return [];
  const whole = complete(file, [codeLines(passage.before), codeLines(passage.after)]);
  if (whole !== undefined) return [whole];
  return changes.map(({ removed, added, above, below }) => {
    for (let reach = CONTEXT; reach >= 0; reach--) {
      for (const [up, down] of reach === 0
        ? [[0, 0]]
        : [
            [reach, reach],
            [reach, 0],
            [0, reach],
          ]) {
        const around = (lines: CodeLine[]): CodeLine[] => [
          ...above.slice(Math.max(above.length - up, 0)),
          ...lines,
          ...below.slice(0, down),
        ];
        const programs = complete(file, [around(removed), around(added)]);
        if (programs !== undefined) return programs;
      }
    }
    return undefined;
  });
}
