// Works out what potential dependences need to know of a trace's sites from its sources, each when it is asked for.
import type { Reading, SiteFacts, Writes } from '../../trace/facts.ts';
import type { Located, SourceFile, Trace } from '../../trace/trace.ts';
import type { SyntaxTrees } from '../syntax-trees.ts';
import { Aliases } from './aliases.ts';
import { Callees } from './callees.ts';
import { Effects } from './effects.ts';
import { isLookedInto, Locations } from './locations.ts';
import { syntaxOf, type Syntax } from './syntax.ts';
import { Untaken } from './untaken.ts';

export class ParsedFacts {
  /** As they ran. */
  readonly #sites: (Located | undefined)[];
  readonly #files: Map<SourceFile, Syntax | undefined>;
  readonly #locations: Locations;
  readonly #untaken: Untaken;
  readonly #known: SiteFacts[] = [];

  constructor(trace: Trace, trees: SyntaxTrees) {
    this.#sites = trace.sites.map((located) => located?.asRun ?? located);
    const sites = this.#sites.filter((located) => located !== undefined);
    const names = new Set<string | undefined>();
    this.#files = new Map(
      [...new Set(sites.map(({ file }) => file))].map((file) => [file, syntaxOf(file, names, trees)]),
    );
    const parsed = [...this.#files.values()].filter((syntax) => syntax !== undefined);
    const callees = new Callees(parsed);
    this.#locations = new Locations(new Aliases(parsed, callees));
    const effects = new Effects(parsed, callees, this.#locations);
    this.#untaken = new Untaken(sites, ({ file }) => this.#files.get(file), effects);
  }

  #workOut({ site, file }: Located): SiteFacts {
    const syntax = this.#files.get(file);
    if (syntax === undefined) return { readings: [], target: [], classes: [] };
    const readings = site.inputs.map((spans): Reading => {
      const nodes = spans.flatMap((span) => syntax.nodeAt(span) ?? []);
      const last = nodes.at(-1);
      const opened = nodes.filter(isLookedInto);
      const holders = opened.flatMap((node) => syntax.holdersOf(node));
      return {
        locations: nodes.flatMap((node) => this.#locations.readAt(syntax, node)),
        isProperty: (last?.type === 'MemberExpression' && nodes.every(({ start }) => start >= last.start)) || undefined,
        classes: opened.length > 0 ? this.#locations.classesOf(holders) : undefined,
      };
    });
    const target = site.kind === 'call' ? undefined : syntax.nodeAt(site.target);
    const sources = (site.inputs.slice(site.address).at(-1) ?? []).flatMap((span) => syntax.nodeAt(span) ?? []);
    return {
      readings,
      target: target && site.kind === 'write' ? this.#locations.readAt(syntax, target) : [],
      classes: this.#locations.classesOf([target ?? [], sources].flat().flatMap((node) => syntax.holdersOf(node))),
    };
  }

  of(site: number): SiteFacts {
    return (this.#known[site] ??= this.#workOut(this.#sites[site]!));
  }

  untaken(predicate: number, next: number): Writes {
    return this.#untaken.of(this.#sites[predicate]!, this.#sites[next]);
  }
}
