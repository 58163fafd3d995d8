// The saved form of a trace; see docs/trace-format.md.
import { closeSync, fstatSync, openSync, readSync, renameSync, rmSync, writeSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { WhysliceError } from '../problem.ts';
import { FORMAT_VERSION, STREAM_PARTS, type Ending, type Source, type StreamPart } from './format.ts';
import { Trace, type StreamBytes } from './trace.ts';

const MAGIC = Buffer.from('WHYSLICE');
/** The magic, then the version. */
const HEAD_BYTES = 12;
/** The length of the index, then its checksum. */
const TAIL_BYTES = 8;
const CHUNK_BYTES = 1 << 24;

interface Index {
  ending: Ending;
  sources: Source[];
  streams: Record<StreamPart, { bytes: number; crc32: number }>[];
}

/** The files that the threads of a run wrote. */
export type StreamFiles = Record<StreamPart, string>;

function withFile<T>(path: string, flags: string, use: (file: number) => T): T {
  const file = openSync(path, flags);
  try {
    return use(file);
  } finally {
    closeSync(file);
  }
}

/** In chunks, since one read is limited to 2 GiB. */
function readRange(file: number, position: number, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  for (let at = 0, count = 1; at < length && count > 0; at += count) {
    count = readSync(file, bytes, at, Math.min(length - at, CHUNK_BYTES), position + at);
  }
  return bytes;
}

function writeAll(file: number, bytes: Uint8Array): void {
  for (let at = 0; at < bytes.length;) at += writeSync(file, bytes, at);
}

function checksum(bytes: Uint8Array): number {
  let sum = 0;
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) sum = crc32(bytes.subarray(at, at + CHUNK_BYTES), sum);
  return sum;
}

const eachPart = <T>(make: (part: StreamPart) => T): Record<StreamPart, T> =>
  Object.fromEntries(STREAM_PARTS.map((part) => [part, make(part)])) as Record<StreamPart, T>;

const pair = (a: number, b: number): Uint8Array => new Uint8Array(Uint32Array.of(a, b).buffer);

export function loadStream(files: StreamFiles): StreamBytes {
  return eachPart((part) => withFile(files[part], 'r', (file) => readRange(file, 0, fstatSync(file).size)));
}

function appendFile(target: number, path: string): { bytes: number; crc32: number } {
  return withFile(path, 'r', (file) => {
    const { size } = fstatSync(file);
    let sum = 0;
    for (let at = 0; at < size; at += CHUNK_BYTES) {
      const chunk = readRange(file, at, Math.min(size - at, CHUNK_BYTES));
      sum = crc32(chunk, sum);
      writeAll(target, chunk);
    }
    return { bytes: size, crc32: sum };
  });
}

/** The file appears whole or not at all. */
export function saveTrace(path: string, sources: Source[], streams: StreamFiles[], ending: Ending): void {
  const partial = `${path}.${process.pid}.partial`;
  try {
    withFile(partial, 'wx', (file) => {
      writeAll(file, Buffer.concat([MAGIC, pair(FORMAT_VERSION, 0)], HEAD_BYTES));
      const index: Index = {
        ending,
        sources,
        streams: streams.map((files) => eachPart((part) => appendFile(file, files[part]))),
      };
      const json = Buffer.from(JSON.stringify(index));
      writeAll(file, Buffer.concat([json, pair(json.length, checksum(json))]));
    });
    renameSync(partial, path);
  } finally {
    rmSync(partial, { force: true });
  }
}

export function isTraceFile(path: string): boolean {
  return withFile(path, 'r', (file) => MAGIC.equals(readRange(file, 0, MAGIC.length)));
}

/** `name` is the path as the user gave it. */
export function openTrace(path: string, name: string): Trace {
  const refuse = (code: string, message: string, help: string): never => {
    throw new WhysliceError({ code, message, help, place: { file: name } });
  };
  const damaged = (why: string): never =>
    refuse(
      'damaged-trace',
      `The trace is damaged: ${why}`,
      'Copy it again as a binary file, or record it again with `whyslice run --out`.',
    );
  if (!isTraceFile(path))
    refuse('not-a-trace', 'This file is not a whyslice trace', 'Record one with `whyslice run --out FILE PROGRAM`.');

  return withFile(path, 'r', (file) => {
    const { size } = fstatSync(file);
    if (size < HEAD_BYTES + TAIL_BYTES) damaged('it is cut short');
    const [version] = new Uint32Array(readRange(file, MAGIC.length, 4).buffer);
    if (version !== FORMAT_VERSION) {
      const message = `The trace has format version ${version}, and this whyslice reads version ${FORMAT_VERSION}`;
      refuse('trace-version', message, 'Upgrade whyslice, or record the trace again with this version.');
    }
    const [indexBytes, indexSum] = new Uint32Array(readRange(file, size - TAIL_BYTES, TAIL_BYTES).buffer);
    const indexAt = size - TAIL_BYTES - indexBytes;
    if (indexBytes === 0 || indexAt < HEAD_BYTES) damaged('its end is missing or changed');
    const json = readRange(file, indexAt, indexBytes);
    if (checksum(json) !== indexSum) damaged('its end is missing or changed');

    const index = JSON.parse(new TextDecoder().decode(json)) as Index;
    let position = HEAD_BYTES;
    const streams = index.streams.map((parts) =>
      eachPart((part) => {
        const bytes = readRange(file, position, parts[part].bytes);
        position += bytes.length;
        return checksum(bytes) === parts[part].crc32 ? bytes : damaged(`the checksum of its ${part} does not match`);
      }),
    );
    return new Trace(index.sources, streams, index.ending);
  });
}
