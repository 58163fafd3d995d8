// Starts the tracer in a worker, which has the classes of the web and none of Node's processes or servers.
import type { Host } from '../../analysis/host.ts';
import { modelAborts } from '../../analysis/platform/abort.ts';
import { modelWebUrls } from '../../analysis/platform/urls.ts';
import type { Runtime } from '../../analysis/runtime.ts';
import { startTracer } from '../../analysis/start.ts';

export const install = (host: Host): Runtime =>
  startTracer(host, {
    model() {
      modelWebUrls();
      modelAborts(globalThis);
    },
    link() {},
  });
