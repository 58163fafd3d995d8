// The runtime of the coverage mode.
import { RUNTIME } from '../../trace/format.ts';
import { disguiseFunctionText } from '../disguise/function-text.ts';
import type { Host } from '../host.ts';
import { exec, indexOf, replace } from '../intrinsics.ts';
import type { Runtime } from '../runtime.ts';
import { startCounting } from './counters.ts';

const AS_INSERTED =
  /;\$\$w\.counters\[\d+\]\+\+;|if\(\$\$w\.counters\[\d+\]\+\+<0\);else |\$\$w\.counters\[\d+\]\+\+<0\?0:|\$\$w\.(?:truthy|present|asserted|lend)\(|with\(function\(\)\{return this\}\(\)\.\$\$w_lent\)|,\$\$w,(?:\d+|function\(\)\{return this\}\(\)|[\w$.]+,"[^"]*")\)/g;
const REFORMATTED = /\s\$\$w\.counters\[\d+\]\+\+;|\+\+ < 0|, \$\$w,/;

/** After a compiler, parentheses may be gone, and only what the code means can be restored. */
function withoutCounters(text: string): string {
  if (indexOf(text, RUNTIME) < 0) return text;
  if (exec(REFORMATTED, text) === null) return replace(AS_INSERTED, text, '');
  const bare = replace(
    /\s*\$\$w\.counters\[\d+\]\+\+;|\$\$w\.(?:truthy|present|asserted)|,\s*\$\$w,\s*(?:[\w$.]+,\s*"[^"]*"|[\de]+)/g,
    text,
    '',
  );
  return replace(/\$\$w\.counters\[[\de]+\]\+\+/g, bare, '0');
}

/** For each realm that runs instrumented code. */
export function disguise(functionPrototype: object): void {
  disguiseFunctionText(functionPrototype, (_, text) => withoutCounters(text));
}

/** @startup */
export function install(host: Host): Runtime {
  disguise(Function.prototype);
  return startCounting(host);
}
