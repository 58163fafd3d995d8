// A formula of the user's own. It is interpreted, so it can do nothing but arithmetic.
import { createRequire } from 'node:module';
import type { Node } from 'estree';
import { nearest } from '../support/nearest.ts';
import { refuse } from '../support/problem.ts';
import { FORMULAS, termsOf, type Formula, type FormulaTerms } from './formulas.ts';

type Evaluate = (terms: FormulaTerms) => number;

/** Stands for 1/0: large enough to come first, and small enough to keep the order of what is divided. */
const RECIPROCAL_OF_ZERO = 1e9;
const LONGEST = 2000;

const OPERATORS = new Map<string, (a: number, b: number) => number | boolean>(
  Object.entries({
    '+': (a, b) => a + b,
    '-': (a, b) => a - b,
    '*': (a, b) => a * b,
    '/': (a, b) => (b === 0 ? a * RECIPROCAL_OF_ZERO : a / b),
    '%': (a, b) => a % b,
    '**': (a, b) => a ** b,
    '<': (a, b) => a < b,
    '<=': (a, b) => a <= b,
    '>': (a, b) => a > b,
    '>=': (a, b) => a >= b,
    '==': (a, b) => a === b,
    '===': (a, b) => a === b,
    '!=': (a, b) => a !== b,
    '!==': (a, b) => a !== b,
    '&&': (a, b) => a && b,
    '||': (a, b) => a || b,
  } satisfies Record<string, (a: number, b: number) => number | boolean>),
);
const { sqrt, log, log2, log10, exp, abs, sign, pow, min, max } = Math;
const FUNCTIONS = new Map<string, (...args: number[]) => number>(
  Object.entries({ sqrt, log, log2, log10, exp, abs, sign, pow, min, max }),
);
const VARIABLES = Object.keys(termsOf({ ef: 0, ep: 0, nf: 0, np: 0 }));
const HELP = `A formula is a name, or arithmetic on ef, ep, nf and np with ${[...FUNCTIONS.keys()].join(', ')}.`;

export function parseFormula(text: string): Formula {
  const refuseHere = (message: string, offset: number, help = HELP): never => {
    const place = { file: 'the formula', line: 1, column: offset + 1, text: text.replace(/\s/g, ' ') };
    refuse('bad-formula', message, help, place);
  };
  const refuseAt = (node: Node, message: string, help?: string): never => refuseHere(message, node.range![0], help);
  const sourceOf = (node: Node): string => text.slice(...node.range!);

  function call(node: Node & { type: 'CallExpression' }): Evaluate {
    const name = sourceOf(node.callee).replace(/^Math\./, '');
    const callee = FUNCTIONS.get(name) ?? refuseAt(node, `There is no function \`${name}\``);
    const args = node.arguments.map(compile);
    if (/^m(in|ax)$/.test(name) ? args.length === 0 : args.length !== callee.length)
      refuseAt(node, `\`${name}\` takes ${callee.length === 1 ? 'one argument' : 'two arguments'}`);
    return (terms) => callee(...args.map((argument) => argument(terms)));
  }

  function compile(node: Node): Evaluate {
    if (node.type === 'Literal' && typeof node.value === 'number') return () => node.value as number;
    if (node.type === 'CallExpression') return call(node);
    if (node.type === 'Identifier') {
      if (VARIABLES.includes(node.name)) return (terms) => terms[node.name as keyof FormulaTerms];
      const [near] = nearest(node.name.toLowerCase(), [...FORMULAS.keys(), ...VARIABLES.slice(0, 4)]);
      return refuseAt(node, `There is no formula or variable \`${node.name}\``, near && `Did you mean \`${near}\`?`);
    }
    if (node.type === 'UnaryExpression' && /^[-+!]$/.test(node.operator)) {
      const operand = compile(node.argument);
      return (terms) => (node.operator === '!' ? +!operand(terms) : (node.operator === '-' ? -1 : 1) * operand(terms));
    }
    if (node.type === 'ConditionalExpression') {
      const [test, yes, no] = [node.test, node.consequent, node.alternate].map(compile);
      return (terms) => (test(terms) ? yes : no)(terms);
    }
    if (node.type !== 'BinaryExpression' && node.type !== 'LogicalExpression')
      return refuseAt(node, `A formula cannot hold \`${sourceOf(node)}\``);
    const help = node.operator === '^' ? 'For a power, write `**`.' : HELP;
    const operate = OPERATORS.get(node.operator) ?? refuseAt(node, `A formula cannot use \`${node.operator}\``, help);
    const [left, right] = [compile(node.left), compile(node.right)];
    return (terms) => +operate(left(terms), right(terms));
  }

  if (text.length > LONGEST) refuseHere(`A formula may have at most ${LONGEST} characters`, LONGEST);
  let body;
  try {
    ({ body } = (createRequire(import.meta.url)('esprima') as typeof import('esprima')).parseScript(text, {
      range: true,
    }));
  } catch (error) {
    const { description = 'It is nested too deeply', index = 0 } = error as { description?: string; index?: number };
    return refuseHere(`The formula cannot be read: ${description}`, index);
  }
  const [statement, extra] = body;
  if (statement?.type !== 'ExpressionStatement' || extra !== undefined)
    return refuseHere('A formula is one expression', (extra ?? statement)?.range![0] ?? 0);
  const evaluate = compile(statement.expression);
  return (counts) => evaluate(termsOf(counts));
}
