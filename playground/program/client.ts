// Stands for runners/child/client.ts: what this worker has been told, and its way back to the engine.
import type { Event, Order } from '../messages.ts';

/** build.js wraps the bundle in a function, which is called with this once it has come. */
declare const ORDER: Order;

export const order = ORDER;
export const { settings, orders } = order;
export const inProject = (path: string): string => path;

/** The environment starts empty, so it has no secret for the engine to judge. */
export const ask = (_: 'standings', { variables }: { variables: unknown[] }): 'named'[] => variables.map(() => 'named');

export const tell = postMessage.bind(self) as (event: Event) => void;
