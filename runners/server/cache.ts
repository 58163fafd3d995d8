// Keeps drafts between runs, by all that they were made from. It only ever saves time: what it cannot read, trust or
// write, it passes over. An entry appears whole by a rename, so runs can share the folder with no lock.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { attempt, cacheFolder, isSweepDue, sweepCache } from '../cache-folder.ts';
import { writeWhole } from '../write-whole.ts';
import type { Draft } from './rewriter.ts';

/** The length of an entry's JSON, and the checksum of all after these. */
const HEAD_BYTES = 8;

/** The instrumenter's own code, and the versions of its packages. A version number would miss a build from a checkout. */
function buildHash(): string {
  const hash = createHash('sha256').update(process.version);
  for (const name of ['worker.bundle.cjs', '../../../package.json'])
    hash.update(fs.readFileSync(path.join(import.meta.dirname, name)));
  return hash.digest('hex');
}

export class Cache {
  readonly #folder = cacheFolder();
  readonly #build = this.#folder && buildHash();
  #written = 0;

  /** `isCurrent` may reject what was kept. */
  remember<D extends Draft>(key: unknown, text: string, make: () => D, isCurrent: (kept: D) => boolean): D {
    if (this.#folder === undefined) return make();
    const name = createHash('sha256')
      .update(JSON.stringify([this.#build, key]))
      .update(text)
      .digest('hex');
    const file = path.join(this.#folder, name);
    const kept = attempt(() => this.#read<D>(file));
    if (kept !== undefined && isCurrent(kept)) return kept;
    const made = make();
    attempt(() => this.#write(file, made));
    return made;
  }

  #read<D extends Draft>(file: string): D | undefined {
    const bytes = fs.readFileSync(file);
    if (crc32(bytes.subarray(HEAD_BYTES)) !== bytes.readUInt32LE(4)) return undefined;
    const end = HEAD_BYTES + bytes.readUInt32LE(0);
    const draft = { ...(JSON.parse(bytes.toString('utf8', HEAD_BYTES, end)) as D), text: bytes.toString('utf8', end) };
    attempt(() => fs.utimesSync(file, new Date(), new Date()));
    return draft;
  }

  #write(file: string, { text, ...rest }: Draft): void {
    const [json, code, head] = [Buffer.from(JSON.stringify(rest)), Buffer.from(text), Buffer.alloc(HEAD_BYTES)];
    head.writeUInt32LE(json.length);
    head.writeUInt32LE(crc32(code, crc32(json)), 4);
    writeWhole(file, Buffer.concat([head, json, code]));
    this.#written += json.length + code.length;
    if (!isSweepDue(this.#folder!, this.#written)) return;
    this.#written = 0;
    sweepCache(this.#folder!);
  }
}
