// Follows a value back through the steps that only passed it on.
import { FIRST_STEP, Synthetic, type Origin, type StepId } from './format.ts';
import type { Located, Stream } from './trace.ts';

const LONGEST_CHAIN = 64;

/** The step of `origin` comes first, and the one that made the value last. A value comes by a step's last input. */
export function copiesBehind(stream: Stream, sites: (Located | undefined)[], origin: Origin): StepId[] {
  const steps: StepId[] = [];
  for (let step = Math.abs(origin); step >= FIRST_STEP && steps.length < LONGEST_CHAIN;) {
    steps.push(step);
    const id = stream.siteOf(step);
    const { kind, address = 0 } = sites[id]?.site ?? {};
    const inputs = stream.inputsOf(step).slice(address);
    if (kind === 'call' || id === Synthetic.Approximate) break;
    // A watch and a built-in have the value first, and then what it holds or what has placed it.
    step = Math.abs(
      ((kind === undefined && id !== Synthetic.Join) || kind === 'watch' ? inputs[0] : inputs.at(-1)) ?? 0,
    );
  }
  return steps;
}
