// A runner's process that is started before it is known what it is to run. It loads the runner meanwhile, and none of
// the project's code, not even its configuration.
import { writeFileSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { isDeepStrictEqual } from 'node:util';
import type { Launch } from '../trace/test-notes.ts';
import type { StopOptions } from './endings/stopping.ts';
import { StandardInput } from './input.ts';
import { launch, type Job, type Launched } from './launch.ts';
import { RELEASED, type Settings } from './protocol.ts';

export class Standby {
  readonly settings: Settings;
  readonly #launch: Launch;
  readonly #launched: Launched;
  readonly #input = new PassThrough();

  /** `settingsFor` numbers the job. */
  constructor(given: Launch, settingsFor: (job: Job) => Settings, stop: StopOptions) {
    const job: Job = { ...given, output: 'ignore', input: new StandardInput(this.#input), orders: {} };
    this.#launch = given;
    this.settings = { ...settingsFor(job), standsBy: true };
    this.#launched = launch(job, this.settings, stop);
    this.#launched.ended.catch(() => {});
  }

  canRun({ command, cwd, env, output, input, orders, nodeOptions }: Job): boolean {
    const isPlain = output === 'ignore' && input !== undefined && orders?.expected === undefined && !nodeOptions;
    return isPlain && isDeepStrictEqual({ command, cwd, env }, this.#launch);
  }

  /** The job's time starts now. */
  release({ input, orders = {}, seconds }: Job): Launched {
    const { ended, kill } = this.#launched;
    writeFileSync(this.settings.orders!, JSON.stringify(orders));
    writeFileSync(this.settings.orders! + RELEASED, '');
    const stopFeeding = input!.feed(this.#input);
    const timer = seconds && setTimeout(() => kill('timed-out'), seconds * 1000);
    return { ...this.#launched, ended: ended.finally(() => (clearTimeout(timer), stopFeeding())) };
  }

  async dismiss(): Promise<void> {
    this.#launched.kill('interrupted');
    await this.#launched.ended.catch(() => {});
  }
}
