// The models of what Node alone has. They join those of table.ts.
import { EventEmitter } from 'node:events';
import { Stats } from 'node:fs';
import Module from 'node:module';
import os from 'node:os';
import path from 'node:path';
import url from 'node:url';
import util from 'node:util';
import { startsWith } from '../intrinsics.ts';
import { pure, reads, shallow } from './common.ts';
import { requiring } from './node.ts';
import { methods, model, prototypeOf, remaining } from './table.ts';

/** @startup */
export function modelNode(): void {
  model(EventEmitter, shallow);
  for (const owner of [path.posix, path.win32]) remaining(owner, () => pure);
  methods(util.TextEncoder.prototype, { encode: pure });
  methods(Module, { createRequire: pure });
  methods(Module.prototype, { require: requiring });
  methods(os, { 'arch cpus availableParallelism endianness homedir hostname platform release tmpdir type': pure });
  remaining(prototypeOf(Stats.prototype), (name) => (startsWith(name, 'is') ? reads : undefined));
  methods(url, { fileURLToPath: pure });
}
