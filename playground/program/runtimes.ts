// Stands for runners/child/runtimes.ts. A worker has one realm, and so one runtime.
import type { Runtime } from '../../analysis/runtime.ts';
import { order } from './client.ts';

let runtime: Runtime;

export const active = (): Runtime => runtime;
export const activeStream = (): string => order.stream;

export function setActive(started: Runtime): void {
  runtime = started;
}
