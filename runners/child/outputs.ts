// Tells the tracer of output, and of the HTTP request that the running code works for.
import asyncHooks from 'node:async_hooks';
import { subscribe } from 'node:diagnostics_channel';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { types } from 'node:util';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { append, SafeWeakMap, uncurry } from '../../analysis/intrinsics.ts';
import type { OutputNote, Request } from '../../trace/notes.ts';
import { withoutSecrets } from './environment.ts';
import { active, forEachTracer } from './runtimes.ts';

const LONGEST_NAME = 200;
const MOST_BYTES = 1 << 18;
const { createHook, executionAsyncResource } = asyncHooks;
const enable = uncurry(createHook({}).enable);
const { getBuiltinModule } = process;
const { isUint8Array } = types;
const subarray = uncurry(Uint8Array.prototype.subarray);
const decode = TextDecoder.prototype.decode.bind(new TextDecoder());

function tell(to: OutputNote['to'], chunk: unknown): void {
  const text = isUint8Array(chunk) ? decode(subarray(chunk, 0, MOST_BYTES)) : chunk;
  if (typeof text === 'string' && text !== '') active().tracer!.wroteOutput(to, text);
}

/** A callback works for the request that was being served when it was scheduled. */
function followRequests(): (request: Request) => void {
  const requests = new SafeWeakMap<object, Request>();
  const outer: (Request | undefined)[] = [];
  let current: Request | undefined;
  const enter = (request: Request | undefined): void => {
    if (request === current) return;
    current = request;
    if (request === undefined) active().tracer!.leaveRequest();
    else active().tracer!.serve(request);
  };
  const hook = createHook({
    init: (_id, _type, _trigger, resource) => void (current && requests.set(resource, current)),
    before() {
      append(outer, current);
      enter(requests.get(executionAsyncResource()));
    },
    after() {
      enter(outer[outer.length - 1]);
      if (outer.length > 0) outer.length--;
    },
  });
  enable(hook);
  return (request) => {
    requests.set(executionAsyncResource(), request);
    enter(request);
  };
}

function watchResponses(): (request: IncomingMessage, response: ServerResponse) => void {
  const begin = followRequests();
  const responses = new SafeWeakMap<object, true>();
  // eslint-disable-next-line whyslice/no-replaceable -- to load `http` any earlier would slow every program's start
  const { prototype } = getBuiltinModule('node:http').OutgoingMessage;
  const around = (self: object, proceed: () => unknown, args: unknown[]): unknown => {
    if (responses.has(self)) tell('response', args[0]);
    return proceed();
  };
  wrapMethod(prototype, 'write', around);
  wrapMethod(prototype, 'end', around);
  let number = 0;
  return ({ method, url }, response) => {
    responses.set(response, true);
    begin({ number: ++number, name: withoutSecrets(`${method} ${url}`, LONGEST_NAME) });
  };
}

/**
 * Without `keepsOutput` nothing is noted, but a response is still known to change nothing that it is given.
 * @startup
 */
export function watchWrites(keepsOutput: boolean): void {
  let watch: ReturnType<typeof watchResponses> | undefined;
  subscribe('http.server.request.start', (message) => {
    const { request, response } = message as { request: IncomingMessage; response: ServerResponse };
    forEachTracer((tracer) => tracer.adoptSink(response, 'response'));
    if (keepsOutput) (watch ??= watchResponses())(request, response);
  });
  if (!keepsOutput) return;
  active().tracer!.adoptSink(process.stdout, 'stdout');
  wrapMethod(process.stdout, 'write', (_, proceed, args) => (tell('stdout', args[0]), proceed()));
}
