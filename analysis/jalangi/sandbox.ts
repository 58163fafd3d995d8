// `J$`, the global that Jalangi2's analyses talk to, and the numbers by which it knows scripts and sites.
import type { SourceSite } from '../hooks/api.ts';
import type { Script, Site } from '../hooks/sites.ts';
import {
  getOwnPropertyDescriptor,
  getPrototypeOf,
  hasOwn,
  isObject,
  mapped,
  SafeMap,
  SafeWeakMap,
  split,
  type AnyFunction,
} from '../intrinsics.ts';

type Location = [line: number, column: number, endLine: number, endColumn: number];

interface SourceMap {
  [iid: number]: Location | undefined;
  originalCodeFileName: string;
  instrumentedCodeFileName: string;
  nBranches: number;
  code: string;
  evalSid?: number;
  evalIid?: number;
}

/** Conditions have multiples of this as their ids, and the other families of sites the numbers just after those. */
const STRIDE = 8;
const OFFSETS = { condition: 0, other: 1, operator: 2 };
const { log } = console;
const marked = (letters: string): string => `*J$${letters}*`;

function iidToLocation(given: number | string, iid?: number): string {
  const parts = typeof given === 'string' ? split(given, ':') : [];
  if (parts.length > 1) return iidToLocation(+parts[0], +parts[1]);
  const map = sandbox.smap[given as number];
  if (map === undefined) return `${given}`;
  const from = map.evalSid === undefined ? '' : iidToLocation(map.evalSid, map.evalIid);
  const at = map[iid!];
  return `(${map.originalCodeFileName}${from}:${at ? `${at[0]}:${at[1]}:${at[2]}:${at[3]}` : `iid${iid}`})`;
}

function hasGetterSetter(object: unknown, key: PropertyKey, isGetter: boolean): boolean {
  for (let holder = object; isObject(holder); holder = getPrototypeOf(holder))
    if (getOwnPropertyDescriptor(holder, key)?.[isGetter ? 'get' : 'set'] !== undefined) return true;
  return false;
}

export const sandbox = {
  analysis: undefined as Record<string, AnyFunction | undefined> | undefined,
  /** The script whose site a callback is about. */
  sid: undefined as number | undefined,
  smap: {} as Record<number, SourceMap | undefined>,
  iids: undefined as SourceMap | undefined,
  initParams: {} as Record<string, string>,
  getGlobalIID: (iid: number): string => `${sandbox.sid}:${iid}`,
  iidToLocation,
  log: (text: unknown): void => log(text),
  endExecution: (): unknown => sandbox.analysis?.endExecution?.(),
  EVAL_ORG: globalThis.eval,
  Config: {},
  Constants: {
    ...{ isBrowser: false, JALANGI_VAR: 'J$', UNKNOWN: -1, hasGetterSetter },
    ...{ APPLY: Function.prototype.apply, CALL: Function.prototype.call },
    ...{ HAS_OWN_PROPERTY: Object.prototype.hasOwnProperty },
    HOP: (object: object, key: PropertyKey): boolean => key === '__proto__' || hasOwn(object, key),
    ...{ SPECIAL_PROP: marked(''), SPECIAL_PROP2: marked('I'), SPECIAL_PROP3: marked('C'), SPECIAL_PROP4: marked('W') },
    ...{ SPECIAL_PROP_SID: marked('SID'), SPECIAL_PROP_IID: marked('IID') },
  },
};

interface Numbering {
  sid: number;
  map: SourceMap;
  iids: number[];
  hasRun: boolean;
}

const numberings = new SafeWeakMap<Script, Numbering>();
const bySite = new SafeMap<SourceSite, { numbering: Numbering; iid: number }>();
let lastSid = 0;

function number(script: Script): Numbering {
  const { lines, source } = script;
  const counts = { condition: 0, other: 0, operator: 0 };
  const name = source.file;
  const map: SourceMap = {
    originalCodeFileName: name,
    instrumentedCodeFileName: name,
    nBranches: 0,
    code: source.text,
  };
  const iids = mapped(source.sites, ({ family = 'other' as const, span, operand: { 0: start, 1: end } = span }) => {
    const iid = STRIDE * ++counts[family] + OFFSETS[family];
    map[iid] = [lines.lineOf(start), lines.columnOf(start), lines.lineOf(end), lines.columnOf(end)];
    return iid;
  });
  map.nBranches = 2 * counts.condition;
  sandbox.smap[++lastSid] = map;
  return numberings.set(script, { sid: lastSid, map, iids, hasRun: false }).get(script)!;
}

export function idsOf(given: SourceSite): { numbering: Numbering; iid: number } {
  const known = bySite.get(given);
  if (known !== undefined) return known;
  const { script, id } = given as Site;
  const numbering = numberings.get(script) ?? number(script);
  return bySite.set(given, { numbering, iid: numbering.iids[id - script.source.firstSite] }).get(given)!;
}

/** Makes a site's script the current one, and returns the site's id. */
export function arriveAt(site: SourceSite): number {
  const { numbering, iid } = idsOf(site);
  sandbox.sid = numbering.sid;
  return iid;
}

/** Each run of a script has an id of its own. `evaluating` is the site of its `eval`, if it has one. */
export function beginScript(site: SourceSite, evaluating: SourceSite | undefined): void {
  const { numbering } = idsOf(site);
  if (numbering.hasRun) numbering.sid = ++lastSid;
  numbering.hasRun = true;
  const from = evaluating && idsOf(evaluating);
  sandbox.iids = sandbox.smap[numbering.sid] = {
    ...numbering.map,
    ...(from && { evalSid: from.numbering.sid, evalIid: from.iid }),
  };
}
