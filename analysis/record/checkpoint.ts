// A signal ends a process with no chance to flush, and listening for one would change the program. So steps are also
// written out where a program is likely to wait or be interrupted, as often as that is cheap.
import { min } from '../intrinsics.ts';
import { flush, hasUnflushed } from './steps.ts';

const BURST = 256;
const FLUSHES_PER_SECOND = 200;

const uptime = process.uptime;
let allowed = BURST;
let refilled = 0;

export function checkpoint(): void {
  if (allowed < 1) {
    const now = uptime();
    allowed = min(BURST, allowed + (now - refilled) * FLUSHES_PER_SECOND);
    refilled = now;
  }
  if (allowed < 1 || !hasUnflushed()) return;
  allowed--;
  flush();
}
