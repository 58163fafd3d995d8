// Signals from a statement's own text, without the statements inside it.
import type { Scores } from '../../spectrum/scores.ts';
import type { Statement, Statements } from '../../spectrum/statements.ts';
import { getOrInsert, groupBy } from '../../support/maps.ts';
import type { Evidence, FailingTest } from '../evidence.ts';

const TOKEN = /[\w$]+|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^\s\w$;(){},.'"]+/g;
const COMMENT = /\/\/.*|\/\*[^]*?\*\//g;
/** A table of options is no likelier to be wrong than a long condition. */
const MOST = { tokens: 20, characters: 1000 };

const sizes = new WeakMap<Statements, Scores>();
const throwers = new WeakMap<Statements, Scores>();

function ownTexts(all: Statement[]): Map<Statement, string> {
  const texts = new Map<Statement, string>();
  for (const statements of groupBy(all, ({ file }) => file).values()) {
    statements.sort((a, b) => a.span[0] - b.span[0]);
    for (const [i, statement] of statements.entries()) {
      const { file, span } = statement;
      let [text, at] = ['', span[0]];
      for (let next = i + 1; statements[next]?.span[0] < span[1] && text.length < MOST.characters; next++) {
        const [start, end] = statements[next].span;
        if (start >= at) [text, at] = [text + file.text.slice(at, start), end];
      }
      texts.set(statement, (text + file.text.slice(at, span[1])).slice(0, MOST.characters));
    }
  }
  return texts;
}

/** Each token is one more chance of a slip. */
export function bySize(_: FailingTest[], { statements }: Evidence): Scores {
  return getOrInsert(sizes, statements, () => sizesOf(statements.all));
}

function sizesOf(all: Statement[]): Scores {
  const sizeOf = (text: string): number => Math.min(text.replace(COMMENT, '').match(TOKEN)?.length ?? 0, MOST.tokens);
  return new Map([...ownTexts(all)].map(([{ index }, text]) => [index, { score: Math.log(1 + sizeOf(text)) }]));
}

/** Every other signal favours the `throw` that ends a failing test, but it reports a fault more often than it is one. */
export function byThrowing(_: FailingTest[], { statements }: Evidence): Scores {
  return getOrInsert(throwers, statements, () => throwersAmong(statements.all));
}

function throwersAmong(all: Statement[]): Scores {
  const throwing = all.filter(({ file, span: [start] }) => /^(throw|assert)\b/.test(file.text.slice(start, start + 7)));
  return new Map(throwing.map(({ index }) => [index, { score: 1 }]));
}
