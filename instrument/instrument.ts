// Source in, source out.
import type { Source } from '../analysis/trace/format.ts';
import { locator, type Locator } from './output.ts';
import type { Parsed } from './parse.ts';
import type { Scopes } from './scopes.ts';
import { Context, type TraceOptions } from './trace/context.ts';
import { program } from './trace/modules.ts';

export interface Instrumented {
  /** In the language of the original. */
  code: string;
  source: Source;
  locate: Locator;
}

/** Comments that tell a compiler how to treat JSX. */
const PRAGMAS = /@jsx(?:Frag|Runtime|ImportSource)?\s+[^\s*]+/g;

const SOURCE_MAP = /^\/\/# sourceMappingURL=\S+(?=\s*(?![^]))/m;

export function instrument(file: Parsed, scopes: Scopes, options: TraceOptions): Instrumented {
  const context = new Context(file, scopes, options);
  const pragmas = (file.needsCompiling && file.text.match(PRAGMAS)) || [];
  const marked = pragmas.map((pragma) => `/* ${pragma} */`).join('') + program(context, file.program);
  // Frames are mapped back before Node looks at them, so a built file's own source map still applies.
  const sourceMap = file.needsCompiling ? '' : (SOURCE_MAP.exec(file.text)?.[0] ?? '');
  const { code, positions } = context.output.finish(`${marked}\n${sourceMap}`);
  return {
    code,
    source: {
      path: file.path,
      text: file.text,
      firstSite: options.firstSite,
      sites: context.sites,
      guards: context.guards(),
    },
    locate: locator(code, positions, file.lines),
  };
}
