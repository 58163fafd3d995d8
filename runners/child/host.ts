// What the tracer needs from a Node process.
import url from 'node:url';
import { Elision, type Host } from '../../analysis/host.ts';
import { includes, SafeMap } from '../../analysis/intrinsics.ts';
import { startsWith } from '../../support/captured.ts';
import { needsCompiler } from '../../support/file-kinds.ts';
import { STREAM_PARTS } from '../../trace/format.ts';
import { MOST_GENERATED, SEGMENTS, STREAMS } from '../protocol.ts';
import { ask, identity, inProject, isSelected, settings } from './client.ts';
import { environment } from './environment.ts';
import { leavePlain, wasFolded } from './packages.ts';
import { Packer } from './packer.ts';
import { parentage } from './parentage.ts';
import { realPath } from './real-files.ts';
import { Segments } from './segments.ts';

/** So a segment's size is looked at some twenty times as it fills. */
const BYTES_PER_VALUE = 1024;
const OWN_FILES = new URL('../../', import.meta.url).href;
const { getBuiltinModule, moduleLoadList, pid, platform } = process as typeof process & { moduleLoadList: string[] };
const { fileURLToPath } = url;
const nanoseconds = process.hrtime.bigint;
const toNumber = Number;
const kill = process.kill.bind(process);

const quotes = new SafeMap<number, string | undefined>();
const generated = new SafeMap<string, string[] | null>();
const positions = new SafeMap<string, ReturnType<Host['locate']>>();

const paths = new SafeMap<string, string | undefined>();

/** Nothing for a file that runs as it is. */
function servedPath(file: string): string | undefined {
  if (file === '' || startsWith(file, 'node:')) return undefined;
  const path = startsWith(file, 'file:') ? fileURLToPath(file) : file;
  return wasFolded(path) || isSelected(path) || needsCompiler(path) ? inProject(path) : undefined;
}

const locate: Host['locate'] = (file, line, column, hashOf) => {
  const path = (paths.has(file) ? paths : paths.set(file, servedPath(file))).get(file);
  if (path === undefined) return undefined;
  const hash = hashOf?.();
  const key = `${file}:${line}:${column}:${hash}`;
  if (!positions.has(key)) positions.set(key, ask('locate', { path, line, column, hash }) ?? undefined);
  return positions.get(key);
};

/** Throws if the run is over. `save` writes out what the stream's runtime holds. */
export function createHost(stream: string, save: () => void): Host {
  const { directory, mode, parts, valueBudget = 0, elision = Elision.Arguments, windowBytes } = settings;
  const segments = new Segments(`${directory}/${STREAMS}/${stream}`, mode === 'trace' ? STREAM_PARTS : ['notes']);
  const segmentBytes = windowBytes && windowBytes / SEGMENTS;
  const packer = new Packer((data, bytes, position) => segments.write('steps', data, bytes, position));
  return {
    valueBudget: segmentBytes ? segmentBytes / BYTES_PER_VALUE : valueBudget,
    elision,
    occurrence: settings.occurrence,
    keepsChecks: settings.keepsChecks,
    segmentBytes,
    environment,
    ownFiles: OWN_FILES,
    stream,
    parentage: stream === identity ? parentage : undefined,
    realPath,
    now: () => toNumber(nanoseconds()) / 1000,
    loadedBuiltin: (name) => (includes(moduleLoadList, `NativeModule ${name}`) ? getBuiltinModule(name) : undefined),
    beginSegment: (first) => segments.begin(first),
    write(part, data, bytes, position) {
      if (parts !== undefined && !includes(parts, part)) return;
      // The steps of a window are numbered anew when it is saved, so they stay plain.
      if (part === 'steps' && segmentBytes === undefined) packer.append(data, bytes / 4, position / 4);
      else segments.write(part, data, bytes, position);
    },
    leavePlain,
    stopped: (reason) => void ask('stopped', { reason }),
    textOf: (site) => ask('text', { site }) ?? undefined,
    originalOf: (text) => ask('original', { text }) ?? undefined,
    generate(question) {
      const key = `${question.as} ${question.isStrict} ${question.isFolded} ${question.text}`;
      if (!generated.has(key) && generated.size < MOST_GENERATED) generated.set(key, ask('generate', question));
      return generated.get(key) ?? undefined;
    },
    hookedSourceOf: (site) => ask('hooked', { site }) ?? undefined,
    pause(pause) {
      save();
      return ask('pause', { ...pause, stream }) ?? 'keep';
    },
    // A re-run has a process group of its own, which 0 stands for.
    abort: () => void kill(platform === 'win32' ? pid : 0, 'SIGKILL'),
    quoteOf(site) {
      if (!quotes.has(site)) quotes.set(site, ask('quote', { site }) ?? undefined);
      return quotes.get(site);
    },
    locate,
  };
}
