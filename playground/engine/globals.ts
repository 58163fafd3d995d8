// What whyslice's own code finds under the names of Node's globals.
import { FOLDER } from '../messages.ts';

export { Buffer } from 'buffer';

export const process = {
  platform: 'linux',
  execPath: '/node',
  argv: [],
  versions: {},
  env: { WHYSLICE_CACHE: 'off' },
  cwd: (): string => FOLDER,
};
