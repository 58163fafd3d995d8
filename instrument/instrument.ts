// The trace mode: source in, source out.
import type { Site } from '../analysis/trace/format.ts';
import type { FunctionNode, NodeOf } from './ast.ts';
import { resolveCriterion } from './criterion.ts';
import { withPragmas, type Marked } from './output.ts';
import { parseScript, type Parsed } from './parse.ts';
import { Scopes } from './scopes.ts';
import { Activation } from './trace/activation.ts';
import { Context, type TraceOptions } from './trace/context.ts';
import { signatureAndBody } from './trace/functions.ts';
import { program } from './trace/modules.ts';

export interface TraceDraft extends Marked {
  sites: Site[];
  guards: number[][];
}

/** Each of the `criteria` comes with its index among all of the run. */
export function instrument(
  file: Parsed,
  criteria: [number, { line: number; expression?: string }][],
  options: Omit<TraceOptions, 'watches'>,
): TraceDraft {
  const scopes = new Scopes(file);
  const watches = new Map(criteria.map(([i, { line, expression }]) => [i, resolveCriterion(file, () => scopes, line, expression)]));
  const context = new Context(file, scopes, { ...options, watches });
  const marked = context.output.seal(withPragmas(file, program(context, file.program)));
  return { ...marked, sites: context.sites, guards: context.guards() };
}

/** For the text of what `Function` has made. The `parts` are its parameters and its body. */
export function instrumentFunction(text: string): { parts: Marked[]; sites: Site[] } {
  // The name in its head is no variable, so it is read as an expression without one, at the same offsets.
  const file = parseScript(`${'(function'.padEnd(text.indexOf('('))}${text.slice(text.indexOf('('))})`);
  // It has no `require` or `module`, as an ES module has none.
  const options = { id: '', resolve: () => undefined, watches: new Map() };
  const context = new Context({ ...file, kind: 'module' }, new Scopes(file), options);
  context.fn = new Activation([]);
  const node = (file.program.body[0] as NodeOf<'ExpressionStatement'>).expression as FunctionNode;
  node.start = 0;
  const [signature, body] = signatureAndBody(context, node, node, 'anonymous', {});
  const parts = [signature.slice(1, -1), withPragmas({ ...file, text: text.slice(0, -1) }, body.slice(1, -1))];
  return { parts: parts.map((part) => context.output.seal(part)), sites: context.sites };
}
