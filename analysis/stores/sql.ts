// Reads just enough of an SQL statement to tell which column each of its values is meant for.
// It uses no pattern, as that would change `RegExp.$1`.
import { append, charCodeAt, includes, indexOf, lowerCase, min, sliceText, split } from '../intrinsics.ts';

/** A value that is written in the statement, or a parameter by its position from 0. `row` counts the rows of `VALUES`. */
export type Operand = { column: string; row: number } & ({ literal: string } | { parameter: number });

export interface Sql {
  /** Whether it only reads. */
  isQuery: boolean;
  operands: Operand[];
}

const LONGEST = 1 << 16;
const VERBS = split('select insert update delete replace merge with create begin', ' ');
const CLAUSES = split('from into set table transaction', ' ');

const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const isInWord = (code: number): boolean =>
  isDigit(code) || code === 95 || code === 36 || code > 127 || ((code | 32) >= 97 && (code | 32) <= 122);

/** A string keeps its opening quote, which tells it from a word. A name loses its quotes. */
function tokensOf(text: string, most: number): string[] {
  const tokens: string[] = [];
  const end = min(text.length, LONGEST);
  for (let at = 0; at < end && tokens.length < most;) {
    const start = at++;
    const code = charCodeAt(text, start);
    if (text[start] === "'") {
      let token = '';
      for (at = start; text[at] === "'";) {
        const close = indexOf(text, "'", at + 1);
        token += sliceText(text, at, close < 0 ? end : close);
        at = close < 0 ? end : close + 1;
      }
      append(tokens, token);
    } else if (isInWord(code) || (text[start] === '-' && isDigit(charCodeAt(text, at)))) {
      const isNumber = isDigit(code) || text[start] === '-';
      while (isInWord(charCodeAt(text, at)) || (isNumber && text[at] === '.')) at++;
      append(tokens, lowerCase(sliceText(text, start, at)));
    } else if (code > 32 && indexOf('"`[]', text[start]) < 0) append(tokens, text[start]);
  }
  return tokens;
}

function operandsOf(tokens: string[]): Operand[] {
  const operands: Operand[] = [];
  let columns: string[] = [];
  let part: 'columns' | 'values' | 'other' = 'other';
  let depth = 0;
  let place = 0;
  let row = 0;
  let unnumbered = 0;
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i];
    const compared = i >= 2 && tokens[i - 1] === '=' ? tokens[i - 2] : '';
    const column = part === 'values' && place < columns.length ? columns[place] : compared;
    if (token === '(') depth++;
    else if (token === ')') {
      if (--depth === 0 && part === 'values') row++;
      if (depth === 0) place = 0;
    } else if (token === ',') place += depth === 1 ? 1 : 0;
    else if (token === '?') append(operands, { column, row, parameter: unnumbered++ });
    else if (token[0] === '$' && +sliceText(token, 1) > 0)
      append(operands, { column, row, parameter: +sliceText(token, 1) - 1 });
    else if (token[0] === "'") append(operands, { column, row, literal: sliceText(token, 1) });
    else if (+token === +token) append(operands, { column, row, literal: token });
    else if (token === 'true' || token === 'false')
      append(operands, { column, row, literal: token === 'true' ? '1' : '0' });
    else if (token === 'into') {
      part = 'columns';
      columns = [];
    } else if (depth > 0 && part === 'columns') append(columns, token);
    else if (token === 'values') part = 'values';
    else if (depth === 0 && (part === 'values' || token === ';')) part = 'other';
  }
  return operands;
}

/** Nothing for a value that is no statement. */
export function parseSql(text: unknown): Sql | undefined {
  const start = typeof text === 'string' ? tokensOf(text, 1) : [];
  if (start.length === 0 || !includes(VERBS, start[0])) return undefined;
  const tokens = tokensOf(text as string, Infinity);
  for (let i = 0; i < CLAUSES.length; i++)
    if (includes(tokens, CLAUSES[i])) return { isQuery: start[0] === 'select', operands: operandsOf(tokens) };
  return undefined;
}
