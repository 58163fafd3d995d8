// Instruments all the files of a program before it runs, as its sandbox cannot wait for one.
import { parseSync } from 'oxc-parser';
import { parse, type ModuleKind, type Parsed } from '../../instrument/parse.ts';
import { counting } from '../../runners/server/modes/counting.ts';
import { tracing } from '../../runners/server/modes/tracing.ts';
import { declaredKind } from '../../runners/server/module-kind.ts';
import type { Rewriter, Rewriting } from '../../runners/server/rewriter.ts';
import { refuse } from '../../support/problem.ts';
import { readSource } from '../../support/source-files.ts';
import { FOLDER, IMPORT, type Import, type Order, type Script } from '../messages.ts';
import { readdirSync } from '../node/fs.ts';

const CODE = /\.[cm]?[jt]sx?$/;

const compiler = (): Promise<typeof import('./typescript.ts')> =>
  import(new URL(`typescript.js${location.search}`, location.href).href).catch(() =>
    refuse(
      'no-server',
      'The compiler for TypeScript could not be loaded',
      'Check your connection, and reload the page.',
    ),
  );

/** The sandbox gives each module a URL of its own, and has to put those in the place of the specifiers. */
function linkable(path: string, code: string, format: ModuleKind): Pick<Script, 'code' | 'imports'> {
  if (!/\b(?:import|from)\b/.test(code)) return { code, imports: [] };
  const { staticImports, staticExports, dynamicImports, importMetas } = parseSync('a.js', code, {
    sourceType: format,
  }).module;
  const uses = [
    ...staticImports.flatMap(({ moduleRequest, entries }) => [
      { moduleRequest, name: null },
      ...entries.map(({ importName }) => ({ moduleRequest, name: importName.name })),
    ]),
    ...staticExports.flatMap(({ entries }) =>
      entries.flatMap(({ moduleRequest, importName }) =>
        moduleRequest ? { moduleRequest, name: importName.name } : [],
      ),
    ),
  ];
  const imports = new Map<number, Import>();
  for (const { moduleRequest, name } of uses) {
    const { value: specifier, start, end } = moduleRequest;
    if (!imports.has(start)) imports.set(start, { specifier, start, end, names: [] });
    if (name !== null) imports.get(start)!.names.push(name);
  }
  const put = (text: string, at: number): void => void (code = code.slice(0, at) + text + code.slice(at + text.length));
  for (const { start } of dynamicImports) put(IMPORT, start);
  // The browser's `import.meta` would have that URL too. The call is as long, so that no column moves.
  for (const { start, end } of importMetas) put('($$wmeta())'.padEnd(end - start), start);
  const meta = JSON.stringify({ url: `file://${path}`, filename: path, dirname: FOLDER });
  if (importMetas.length > 0) code += `\nfunction $$wmeta() { return Object.assign(import.meta, ${meta}); }`;
  return { code, imports: [...imports.values()].sort((a, b) => a.start - b.start) };
}

/** As under Node, TypeScript with `import` or `export` still has `require`, unless it is among real ES modules. */
function formatsOf(all: Parsed[]): ModuleKind[] {
  const isConvertible = ({ kind, needsCompiling, needsModule, path }: Parsed): boolean =>
    kind === 'commonjs' || (needsCompiling && !needsModule && declaredKind(`${FOLDER}/${path}`) !== 'module');
  return all.map(({ kind }) => (all.every(isConvertible) ? 'commonjs' : kind));
}

async function scriptOf(rewriter: Rewriter, parsed: Parsed, format: ModuleKind): Promise<Script> {
  const { path, text } = parsed;
  const original = { file: `${FOLDER}/${path}`, path, text };
  const draft = rewriter.draft(original, parsed) as Script['draft'];
  const { code, firstSite = 0 } = rewriter.adopt(original, draft);
  const compiled = parsed.needsCompiling ? (await compiler()).compile(path, code, format) : undefined;
  return {
    path: original.file,
    text,
    format,
    draft,
    firstSite,
    ...compiled,
    ...linkable(original.file, compiled?.code ?? code, format),
  };
}

export async function instrumentAll(how: Rewriting): Promise<Pick<Order, 'scripts' | 'data'> & { rewriter: Rewriter }> {
  const rewriter: Rewriter = how.mode === 'trace' ? tracing({ ...how, isPortable: true }) : counting(how);
  const files = readdirSync(FOLDER).map((name) => ({
    name,
    file: `${FOLDER}/${name}`,
    text: readSource(`${FOLDER}/${name}`),
  }));
  const others = files.filter(({ name }) => !CODE.test(name));
  const scripts: Script[] = [];
  try {
    const parsed = files.flatMap(({ name, file, text }) =>
      CODE.test(name) ? parse(name, text, declaredKind(file)) : [],
    );
    for (const [i, format] of formatsOf(parsed).entries()) scripts.push(await scriptOf(rewriter, parsed[i], format));
  } catch (error) {
    if (!/^(?:RangeError|InternalError)$/.test((error as Error).name)) throw error;
    refuse('too-large', 'The program nests too deeply for a browser', 'Split its longest expression.');
  }
  return { rewriter, scripts, data: Object.fromEntries(others.map(({ file, text }) => [file, text])) };
}
