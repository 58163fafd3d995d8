// The sites of the hooks mode. A file's table is fetched when the first of them runs.
import { LineIndex } from '../../support/line-index.ts';
import { RUNTIME } from '../../trace/format.ts';
import { host } from '../host.ts';
import {
  exec,
  functionText,
  isProxy,
  lastIndexOf,
  SafeMap,
  SafeWeakMap,
  setPrototypeOf,
  sliceText,
} from '../intrinsics.ts';
import type { SourceSite } from './api.ts';
import type { HookedSource, HookSite } from './format.ts';

export class Script {
  readonly source: HookedSource;
  #lines: LineIndex | undefined;

  constructor(source: HookedSource) {
    this.source = source;
  }

  get lines(): LineIndex {
    return (this.#lines ??= new LineIndex(this.source.text));
  }
}

export class Site implements SourceSite {
  readonly id: number;
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
  readonly #script: Script;
  readonly #details: HookSite;

  constructor(id: number, script: Script) {
    const { lines, source } = (this.#script = script);
    const { span } = (this.#details = source.sites[id - source.firstSite]);
    this.id = id;
    this.file = source.file;
    this.line = lines.lineOf(span[0]);
    this.column = lines.columnOf(span[0]);
    this.endLine = lines.lineOf(span[1]);
    this.endColumn = lines.columnOf(span[1]);
  }

  get script(): Script {
    return this.#script;
  }

  get details(): HookSite {
    return this.#details;
  }
}

/** With no prototype, its holes lead to no getter or setter of the program's. */
const sites = setPrototypeOf([], null) as (Site | undefined)[];
const scripts = new SafeMap<number, Script>();

function load(id: number): Site {
  let found: Script | undefined;
  scripts.forEach((script, first) => {
    if (first <= id && id < first + script.source.sites.length) found = script;
  });
  found ??= new Script(host.hookedSourceOf(id)!);
  scripts.set(found.source.firstSite, found);
  return (sites[id] = new Site(id, found));
}

export const siteAt = (id: number): Site => sites[id] ?? load(id);

/** The last probe of a function names its site. */
const EXIT_MARK = `${RUNTIME}.exit(`;
const NUMBER = /^[\d.e]+/;
const definitions = new SafeWeakMap<object, Site | null>();

export function define(callee: object, site: Site): void {
  definitions.set(callee, site);
}

/** Nothing unless it is a function or class of instrumented code. */
export function definitionOf(callee: unknown): Site | undefined {
  if (typeof callee !== 'function') return undefined;
  if (!definitions.has(callee)) {
    const text = isProxy(callee) ? '' : functionText(callee);
    const at = lastIndexOf(text, EXIT_MARK) + EXIT_MARK.length;
    const digits = at < EXIT_MARK.length ? null : exec(NUMBER, sliceText(text, at, at + 12));
    definitions.set(callee, digits && siteAt(+digits[0]));
  }
  return definitions.get(callee) ?? undefined;
}
