// Gives Node's threads, processes and files their models.
import { Boundary } from '../../trace/format.ts';
import { host } from '../host.ts';
import { whenLoaded } from '../models/registry.ts';
import { explainEventsWith } from '../platform/emissions.ts';
import { explainExit, modelChildren } from './children.ts';
import { modelFiles } from './files.ts';
import { explainMessage } from './ipc.ts';
import { OpenFile, setOpened } from './open-files.ts';
import { joinParent } from './parent.ts';
import { modelThreads } from './threads.ts';
import { receiveVariables } from './variables.ts';

/** @startup */
export function installLinks(): void {
  modelThreads();
  modelFiles();
  whenLoaded('child_process', modelChildren);
  explainEventsWith(explainMessage);
  explainEventsWith(explainExit);
  if (host.parentage === undefined) return;
  joinParent(host.parentage);
  receiveVariables(host.parentage);
  host.parentage.pipes.forEach((channel, descriptor) => {
    if (channel !== null) setOpened(descriptor, new OpenFile(channel, Boundary.Process, 0, descriptor > 0));
  });
}
