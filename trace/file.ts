// The saved form of a trace; see docs/trace-format.md.
import { closeSync, fstatSync, openSync, readSync, renameSync, rmSync, writeSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { refuse, type ProblemCode } from '../support/problem.ts';
import { FORMAT_VERSION, STREAM_PARTS, type Ending, type Source, type StreamPart } from './format.ts';
import { unpacked } from './packing/unpack.ts';
import { Trace, type Stream, type StreamBytes } from './trace.ts';
import { isIndex, unsoundPartOf } from './validate.ts';
import type { Stored } from './words.ts';

const MAGIC = Buffer.from('WHYSLICE');
/** The magic, then the version. */
const HEAD_BYTES = 12;
/** The length of the index, then its checksum. */
const TAIL_BYTES = 8;
const CHUNK_BYTES = 1 << 24;
/** It holds the program's values. */
const OWNER_ONLY = 0o600;

interface Index {
  ending: Ending;
  sources: Source[];
  streams: Record<StreamPart, { bytes: number; crc32: number }>[];
  /** Only in a copy that whyslice keeps for itself. */
  details?: unknown;
}

/** The files that the threads of a run wrote. */
export type StreamFiles = Record<StreamPart, string>;

function withFile<T>(path: string, flags: string, use: (file: number) => T): T {
  const file = openSync(path, flags, OWNER_ONLY);
  try {
    return use(file);
  } finally {
    closeSync(file);
  }
}

/** In chunks, since one read is limited to 2 GiB. */
function readInto(bytes: Uint8Array, file: number, position: number): Uint8Array {
  for (let at = 0, count = 1; at < bytes.length && count > 0; at += count) {
    count = readSync(file, bytes, at, Math.min(bytes.length - at, CHUNK_BYTES), position + at);
  }
  return bytes;
}

const readRange = (file: number, position: number, length: number): Uint8Array =>
  readInto(new Uint8Array(length), file, position);

const openFiles = new FinalizationRegistry(closeSync);

/** A long range stays on disk. Its file is kept open, and so may be deleted, until nothing refers to the range. */
function keepRange(path: string, file: number, position: number, length: number): Uint8Array | Stored {
  if (length <= CHUNK_BYTES) return readRange(file, position, length);
  const kept = openSync(path, 'r');
  if (fstatSync(kept).ino !== fstatSync(file).ino) {
    closeSync(kept);
    refuse('damaged-trace', 'The trace was replaced while it was being read', 'Ask again.');
  }
  const stored: Stored = { length, read: (target, at) => void readInto(target, kept, position + at) };
  openFiles.register(stored, kept);
  return stored;
}

/** Returns the range's checksum. */
function scanRange(file: number, position: number, length: number, use?: (chunk: Uint8Array) => void): number {
  const buffer = new Uint8Array(Math.min(length, CHUNK_BYTES));
  let sum = 0;
  for (let at = 0; at < length; at += CHUNK_BYTES) {
    const chunk = readInto(buffer.subarray(0, Math.min(length - at, CHUNK_BYTES)), file, position + at);
    sum = crc32(chunk, sum);
    use?.(chunk);
  }
  return sum;
}

function writeAll(file: number, bytes: Uint8Array): void {
  for (let at = 0; at < bytes.length;) at += writeSync(file, bytes, at);
}

const eachPart = <T>(make: (part: StreamPart) => T): Record<StreamPart, T> =>
  Object.fromEntries(STREAM_PARTS.map((part) => [part, make(part)])) as Record<StreamPart, T>;

const pair = (a: number, b: number): Uint8Array => new Uint8Array(Uint32Array.of(a, b).buffer);

function loadPart(part: StreamPart, path: string, file: number, position: number, length: number): Uint8Array | Stored {
  return part === 'steps' ? keepRange(path, file, position, length) : readRange(file, position, length);
}

export function loadStream(files: StreamFiles): StreamBytes {
  const stream = eachPart((part) =>
    withFile(files[part], 'r', (file) => loadPart(part, files[part], file, 0, fstatSync(file).size)),
  ) as StreamBytes;
  const damaged = (): never => refuse('damaged-trace', 'The steps that the run wrote make no sense', 'Run it again.');
  return { ...stream, steps: unpacked(stream.steps, damaged) };
}

function appendFile(target: number, path: string): { bytes: number; crc32: number } {
  return withFile(path, 'r', (file) => {
    const { size } = fstatSync(file);
    return { bytes: size, crc32: scanRange(file, 0, size, (chunk) => writeAll(target, chunk)) };
  });
}

/** The file appears whole or not at all. `writeStreams` gives the index of what it has written. */
function writeTrace(path: string, writeStreams: (file: number) => Index, makeWay?: () => void): void {
  const partial = `${path}.${process.pid}.partial`;
  try {
    withFile(partial, 'wx', (file) => {
      writeAll(file, Buffer.concat([MAGIC, pair(FORMAT_VERSION, 0)], HEAD_BYTES));
      const json = Buffer.from(JSON.stringify(writeStreams(file)));
      writeAll(file, Buffer.concat([json, pair(json.length, crc32(json))]));
    });
    makeWay?.();
    renameSync(partial, path);
  } finally {
    rmSync(partial, { force: true });
  }
}

/** `makeWay` is called just before the file appears. */
export function saveTrace(
  path: string,
  sources: Source[],
  streams: StreamFiles[],
  ending: Ending,
  makeWay?: () => void,
): void {
  const writeStreams = (file: number): Index => ({
    ending,
    sources,
    streams: streams.map((files) => eachPart((part) => appendFile(file, files[part]))),
  });
  writeTrace(path, writeStreams, makeWay);
}

function* chunksOf({ words, values, notes }: Stream, part: StreamPart): Generator<ArrayBufferView> {
  if (part === 'notes') yield Buffer.from(notes.map((note) => `${JSON.stringify(note)}\n`).join(''));
  else if (part !== 'steps') yield part === 'values' ? values.words : values.text;
  else {
    const { saved } = words;
    const buffer = new Uint8Array(Math.min(saved.length, CHUNK_BYTES));
    for (let at = 0; at < saved.length; at += CHUNK_BYTES) {
      const chunk = buffer.subarray(0, saved.length - at);
      saved.read(chunk, at);
      yield chunk;
    }
  }
}

function appendPart(target: number, stream: Stream, part: StreamPart): { bytes: number; crc32: number } {
  const written = { bytes: 0, crc32: 0 };
  for (const { buffer, byteOffset, byteLength } of chunksOf(stream, part)) {
    const bytes = new Uint8Array(buffer, byteOffset, byteLength);
    writeAll(target, bytes);
    written.bytes += byteLength;
    written.crc32 = crc32(bytes, written.crc32);
  }
  return written;
}

/** Saves a trace that is already open, with any plain data about it. Only `openCopy` is sure to read it. */
export function saveCopy(path: string, { files, streams, ending }: Trace, details: unknown): void {
  writeTrace(path, (file) => ({
    ending,
    sources: files.map(({ source }) => source),
    streams: streams.map((stream) => eachPart((part) => appendPart(file, stream, part))),
    details,
  }));
}

export function isTraceFile(path: string): boolean {
  return withFile(path, 'r', (file) => MAGIC.equals(readRange(file, 0, MAGIC.length)));
}

function readTrace(path: string, name: string, isOwn: boolean): { trace: Trace; details: unknown } {
  const refuseHere = (code: ProblemCode, message: string, help: string): never =>
    refuse(code, message, help, { file: name });
  const damaged = (why: string): never =>
    refuseHere(
      'damaged-trace',
      `The trace is damaged: ${why}`,
      'Copy it again as a binary file, or record it again with `run({ out })`.',
    );
  if (!isTraceFile(path))
    refuseHere(
      'not-a-trace',
      'This file is not a whyslice trace',
      "Record one with `run({ out: 'FILE', program: 'PROGRAM' })`.",
    );

  return withFile(path, 'r', (file) => {
    const { size } = fstatSync(file);
    if (size < HEAD_BYTES + TAIL_BYTES) damaged('it is cut short');
    const [version] = new Uint32Array(readRange(file, MAGIC.length, 4).buffer);
    if (version < 1 || version > FORMAT_VERSION) {
      const message = `The trace has format version ${version}, and this whyslice reads up to version ${FORMAT_VERSION}`;
      refuseHere('trace-version', message, 'Upgrade whyslice, or record the trace again with this version.');
    }
    const [indexBytes, indexSum] = new Uint32Array(readRange(file, size - TAIL_BYTES, TAIL_BYTES).buffer);
    const indexAt = size - TAIL_BYTES - indexBytes;
    if (indexBytes === 0 || indexAt < HEAD_BYTES) damaged('its end is missing or changed');
    const json = readRange(file, indexAt, indexBytes);
    if (crc32(json) !== indexSum) damaged('its end is missing or changed');

    const parsing = <T>(what: string, parse: () => T): T => {
      try {
        return parse();
      } catch (error) {
        if (!(error instanceof SyntaxError)) throw error;
        return damaged(`its ${what} cannot be read`);
      }
    };
    const index = parsing('index', () => JSON.parse(new TextDecoder().decode(json)) as Index);
    if (!isOwn && !isIndex(index)) damaged('its index makes no sense');
    let position = HEAD_BYTES;
    const streams = index.streams.map((parts) =>
      eachPart((part) => {
        const { bytes, crc32: sum } = parts[part];
        if (position + bytes > indexAt || scanRange(file, position, bytes) !== sum)
          damaged(`the checksum of its ${part} does not match`);
        const loaded = loadPart(part, path, file, (position += bytes) - bytes, bytes);
        return part === 'steps' ? unpacked(loaded, () => damaged('its steps make no sense')) : loaded;
      }),
    );
    const trace = parsing('notes', () => new Trace(index.sources, streams as StreamBytes[], index.ending));
    const unsound = isOwn ? undefined : unsoundPartOf(trace);
    return unsound === undefined ? { trace, details: index.details } : damaged(`its ${unsound} make no sense`);
  });
}

/** `name` is the path as the user gave it. */
export const openTrace = (path: string, name: string): Trace => readTrace(path, name, false).trace;

/** For what `saveCopy` has put where no one else can write. The checksums are enough there, and it may hold watches. */
export const openCopy = (path: string): { trace: Trace; details: unknown } => readTrace(path, path, true);
