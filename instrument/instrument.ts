// The trace mode: source in, source out.
import type { Site } from '../trace/format.ts';
import type { Originals, Text } from '../trace/source-maps/originals.ts';
import type { FunctionNode, NodeOf } from './ast.ts';
import { targetsInBuilt } from './built-criterion.ts';
import { conditionAt } from './condition.ts';
import { resolveCriterion, type Watched } from './criterion.ts';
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

export interface WatchRequest {
  /** Among all the criteria of the run. */
  index: number;
  line: number;
  expression?: string;
  /** Of the places where the line has the expression, only the one at this offset. */
  start?: number;
  where?: string;
  /** Set if the line is one of a source that this file was built from. */
  built?: { originals: Originals; source: Text };
}

function watchesFor(file: Parsed, scopes: Scopes, { line, expression, start, where, built }: WatchRequest): Watched[] {
  const targets = built
    ? targetsInBuilt(file, built.originals, built.source, line, expression)
    : resolveCriterion(file, () => scopes, line, expression, start);
  return where === undefined
    ? targets
    : targets.map((each) => ({ ...each, condition: conditionAt(each, where, built ? undefined : scopes) }));
}

export function instrument(file: Parsed, criteria: WatchRequest[], options: Omit<TraceOptions, 'watches'>): TraceDraft {
  const scopes = new Scopes(file);
  const watches = new Map(criteria.map((asked) => [asked.index, watchesFor(file, scopes, asked)]));
  const context = new Context(file, scopes, { ...options, watches });
  const marked = context.output.seal(withPragmas(file, program(context, file.program)));
  return { ...marked, sites: context.sites, guards: context.guards() };
}

/** For a file of the package with this name. Of its sites, only the text of a function and the words of an error are needed. */
export function instrumentPackage(file: Parsed, name: string): Marked & { sites: Pick<Site, 'span' | 'quote'>[] } {
  const { sites, text, delimiter } = instrument(file, [], { id: '', resolve: () => undefined, package: name });
  return { text, delimiter, sites: sites.map(({ span, quote }) => ({ span, quote })) };
}

/** For the text of what `Function` has made. The `parts` are its parameters and its body. */
export function instrumentFunction(
  text: string,
  isFolded = false,
  isPortable = false,
): { parts: Marked[]; sites: Site[] } {
  // The name in its head is no variable, so it is read as an expression without one, at the same offsets.
  const file = parseScript(`${'(function'.padEnd(text.indexOf('('))}${text.slice(text.indexOf('('))})`);
  // It has no `require` or `module`, as an ES module has none.
  const options = {
    id: '',
    resolve: () => undefined,
    watches: new Map(),
    isPortable,
    package: isFolded ? '' : undefined,
  };
  const context = new Context({ ...file, kind: 'module' }, new Scopes(file), options);
  context.fn = new Activation([]);
  const node = (file.program.body[0] as NodeOf<'ExpressionStatement'>).expression as FunctionNode;
  node.start = 0;
  const [signature, body] = signatureAndBody(context, node, node, 'anonymous', {});
  const parts = [signature.slice(1, -1), withPragmas({ ...file, text: text.slice(0, -1) }, body.slice(1, -1))];
  return { parts: parts.map((part) => context.output.seal(part)), sites: context.sites };
}
