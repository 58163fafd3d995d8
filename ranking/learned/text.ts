// Signals from a statement's own text, without the statements inside it.
import type { Scores } from '../../spectrum/scores.ts';
import type { Statement, Statements } from '../../spectrum/statements.ts';
import { getOrInsert, groupBy } from '../../support/maps.ts';
import type { Evidence, FailingTest } from '../evidence.ts';

const TOKEN = /[\w$]+|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^\s\w$;(){},.'"]+/g;
const COMMENT = /\/\/.*|\/\*[^]*?\*\//g;
/** A table of options is no likelier to be wrong than a long condition. */
const MOST = { tokens: 20, characters: 1000 };

/** A call of a method of strings or patterns, or a pattern itself. */
const TEXT_HANDLING =
  /\.(?:replace(?:All)?|split|slice|substr(?:ing)?|(?:lastI|i)ndexOf|trim\w*|to(?:Lower|Upper)Case|match(?:All)?|test|exec|concat|join|(?:starts|ends)With|includes|pad(?:Start|End))\(|[(=,:]\s*\/[^/*\n].*\//;

const texts = new WeakMap<Statements, Map<Statement, string>>();

function ownTexts(all: Statement[]): Map<Statement, string> {
  const own = new Map<Statement, string>();
  for (const statements of groupBy(all, ({ file }) => file).values()) {
    statements.sort((a, b) => a.span[0] - b.span[0]);
    for (const [i, statement] of statements.entries()) {
      const { file, span } = statement;
      let [text, at] = ['', span[0]];
      for (let next = i + 1; statements[next]?.span[0] < span[1] && text.length < MOST.characters; next++) {
        const [start, end] = statements[next].span;
        if (start >= at) [text, at] = [text + file.text.slice(at, start), end];
      }
      own.set(statement, (text + file.text.slice(at, span[1])).slice(0, MOST.characters));
    }
  }
  return own;
}

export const ownTextOf = (statement: Statement, statements: Statements): string =>
  getOrInsert(texts, statements, () => ownTexts(statements.all)).get(statement)!;

/** Makes a signal that is the same for every group. `valueOf` gets a statement's code without its comments. */
function ofCode(valueOf: (code: string) => number): (group: FailingTest[], evidence: Evidence) => Scores {
  const known = new WeakMap<Statements, Scores>();
  const scoresOf = (statements: Statements): Scores =>
    new Map(
      statements.all.map((each) => [each.index, { score: valueOf(ownTextOf(each, statements).replace(COMMENT, '')) }]),
    );
  return (_, { statements }) => getOrInsert(known, statements, () => scoresOf(statements));
}

/** Each token is one more chance of a slip. */
export const bySize = ofCode((code) => Math.log(1 + Math.min(code.match(TOKEN)?.length ?? 0, MOST.tokens)));

/** Every other signal favours the `throw` that ends a failing test, but it reports a fault more often than it is one. */
export const byThrowing = ofCode((code) => Number(/^(throw|assert)\b/.test(code)));

/** Code that takes text apart has more cases than its author thinks of. */
export const byTextHandling = ofCode((code) => Number(TEXT_HANDLING.test(code)));
