// What the tracer needs from a Node process.
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Thrift, type Host } from '../../analysis/host.ts';
import { lastIndexOf, SafeMap } from '../../analysis/intrinsics.ts';
import { STREAM_PARTS } from '../../analysis/trace/format.ts';
import { needsCompiler, selector, STREAMS, type Position } from '../protocol.ts';
import { ask, identity, settings } from './client.ts';

const { openSync, writeSync } = fs;
export const isSelected = selector(settings.selection);

const THRIFT = { save: Thrift.None, data: Thrift.Reads, full: Thrift.Arguments, run: Thrift.Arguments };

const quotes = new SafeMap<number, string | undefined>();
const positions = new SafeMap<string, Position | undefined>();

export function locate(file: string, line: number, column: number): Position | undefined {
  const key = `${file}:${line}:${column}`;
  if (positions.has(key) || file === '' || lastIndexOf(file, 'node:', 0) === 0) return positions.get(key);
  const path = lastIndexOf(file, 'file:', 0) === 0 ? fileURLToPath(file) : file;
  positions.set(key, ((isSelected(path) || needsCompiler(path)) && ask('locate', { path, line, column })) || undefined);
  return positions.get(key);
}

/** Throws if the run is over. */
export function createHost(): Host {
  const files = Object.fromEntries(
    STREAM_PARTS.map((part) => [part, openSync(`${settings.directory}/${STREAMS}/${identity}.${part}`, 'w')]),
  );
  return {
    valueBudget: settings.valueBudget,
    thrift: THRIFT[settings.purpose],
    occurrence: settings.occurrence,
    write(part, data, bytes, position) {
      if (settings.purpose === 'run') return;
      for (let at = 0; at < bytes;)
        at += writeSync(files[part], data as NodeJS.ArrayBufferView, at, bytes - at, position + at);
    },
    stopped: (reason) => void ask('stopped', { reason }),
    textOf: (site) => ask('text', { site }) ?? undefined,
    quoteOf(site) {
      if (!quotes.has(site)) quotes.set(site, ask('quote', { site }) ?? undefined);
      return quotes.get(site);
    },
    locate,
  };
}
