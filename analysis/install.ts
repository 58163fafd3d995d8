// Starts the tracer in a realm of Node's.
import { installDom } from './dom/install.ts';
import type { Host } from './host.ts';
import { installHttp, traffic } from './http/install.ts';
import { childStarting } from './links/children.ts';
import { installLinks } from './links/install.ts';
import { modelNode } from './models/node-table.ts';
import { optimiseLater } from './natives.ts';
import { installPlatform } from './platform/install.ts';
import { setPlatform, type Platform } from './platform/platform.ts';
import { markWorkerData } from './probes/modules.ts';
import type { Runtime } from './runtime.ts';
import { startTracer } from './start.ts';
import { watchConnections } from './stores/sockets.ts';

/** @startup */
export function install(given: Host, platform?: Platform): Runtime {
  setPlatform(platform);
  return startTracer(given, {
    /** @startup */
    model() {
      modelNode();
      if (platform !== undefined) {
        installPlatform(platform);
        installHttp(platform);
        watchConnections();
      }
      installDom();
    },
    /** @startup */
    link() {
      markWorkerData();
      if (platform !== undefined) installLinks();
      optimiseLater();
    },
    tracer: { childStarting, traffic },
  });
}
