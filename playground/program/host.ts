// What the runtime needs from a worker.
import { Elision, type Host } from '../../analysis/host.ts';
import { replace, sliceText, uncurry } from '../../analysis/intrinsics.ts';
import { environment } from '../../runners/child/environment.ts';
import { order, settings, tell } from './client.ts';
import { halt } from './ending.ts';
import { process } from './process.ts';
import { originalOf, positionIn, siteAt } from './scripts.ts';

const Bytes = Uint8Array;
const copy = uncurry(Uint8Array.prototype.set);
const { uptime } = process;

export const host: Host = {
  valueBudget: settings.valueBudget ?? 0,
  elision: settings.elision ?? Elision.Arguments,
  occurrence: settings.occurrence,
  keepsChecks: settings.keepsChecks,
  environment,
  ownFiles: location.href,
  stream: order.stream,
  now: () => uptime() * 1e6,
  write(part, { buffer, byteOffset }, length) {
    // A message would carry the whole buffer behind a view.
    const bytes = new Bytes(length);
    copy(bytes, new Bytes(buffer, byteOffset, length));
    tell({ type: 'write', part, bytes });
  },
  textOf(id) {
    const { site, text = '' } = siteAt(id) ?? {};
    return site && replace(/^static\s+(?!\()/, sliceText(text, site.span[0], site.span[1]), '');
  },
  quoteOf: (id) => siteAt(id)?.site.quote,
  originalOf,
  locate: positionIn,
  abort: () => halt({ exitCode: null }),
  // A trace that lacks its end would give slices that are too small.
  stopped: () => halt({ exitCode: null }),
  // Code that the program makes runs as it is, and a slice says where it has met such code.
  generate: () => undefined,
  // The others are about files, packages and the prompt, which a worker does not have.
  realPath: (path) => path,
  loadedBuiltin: () => undefined,
  beginSegment() {},
  leavePlain() {},
  hookedSourceOf: () => undefined,
  pause: () => 'keep',
};
