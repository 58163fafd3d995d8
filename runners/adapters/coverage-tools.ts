// A coverage tool around the tests would measure instrumented code, and write that over the user's reports.
import { settings } from '../child/client.ts';
import type { Package } from './adapter.ts';

export function divertCoverageTool({ name }: Package): void {
  const folder = `${settings.directory}/coverage`;
  const options = {
    nyc: ['--silent', '--instrument=false', '--cache=false', `--temp-dir=${folder}`],
    c8: [`--temp-directory=${folder}`, `--reports-dir=${folder}`, '--check-coverage=false'],
  }[name];
  if (options !== undefined) process.argv.splice(2, 0, ...options);
}
