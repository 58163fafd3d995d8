// Which folder may import what. docs/architecture.md explains the layout.
import { onImports } from './imports.js';

const FRONT_ENDS = ['editor', 'mcp', 'cli'];

/** Each may import only from those before it. */
export const LAYERS = [
  'support',
  'trace',
  'analysis',
  'instrument',
  'slicer',
  'replay',
  'stacktrace',
  'spectrum',
  'runners',
  'predswitch',
  'mutation',
  'regression',
  'ranking',
  'evaluation',
  'viz',
  'commands',
  'index.ts',
  'playground',
  ...FRONT_ENDS,
];

const anyValue = () => true;
const isNoConstant = (name) => !/^[A-Z][A-Z_\d]*$/.test(name);

/**
 * Files that match `from`, unless they match `but`, must not import what matches `to`. With `values`, that holds only
 * for the values that it picks, and not for types.
 */
const LIMITS = [
  {
    from: /^(support|trace|instrument|slicer|replay|stacktrace|spectrum|viz)\//,
    to: /^(child_process|cluster|worker_threads|cross-spawn)$/,
    why: 'This folder starts no process and no thread. That is the job of runners/.',
  },
  {
    from: /^analysis\//,
    to: /^(support\/(?!captured|line-index|natives)|trace\/(?!format|markers|links\/digest))/,
    values: isNoConstant,
    why: 'The runtime may call only code that the rule no-replaceable checks.',
  },
  {
    // Besides child/ and adapters/, these files of runners/ run inside the program, when it starts another.
    but: /^(analysis\/|playground\/program\/|runners\/(child\/|adapters\/|(node-shim|reach|relocation|untouched)\.ts))/,
    to: /^analysis\//,
    // `Elision` and `Exit` are tables of numbers. `Environment` has no state but its instances'.
    values: (name) => !['Elision', 'Exit', 'Environment'].includes(name),
    why: 'analysis/ runs inside the program. Other code takes only types and plain constants from it.',
  },
  {
    from: new RegExp(`^(${FRONT_ENDS.join('|')})/`),
    // The prompt asks its questions of a run that is paused, which no command can do.
    but: /^cli\/prompt\/commands\.ts/,
    to: /^(instrument|slicer|stacktrace|spectrum|mutation|regression|ranking|evaluation)\/(?!portable\/format|reruns\/work)/,
    values: isNoConstant,
    why: 'A front end holds no analysis. Call a function of commands/.',
  },
  {
    but: /^(evaluation\/|viz\/evaluation\/|commands\/evaluate\.ts)/,
    to: /^evaluation\//,
    values: anyValue,
    why: 'Only the command `evaluate` uses evaluation/.',
  },
  {
    but: /^(runners\/queue\/|ranking\/(reruns\/|locate\.ts))/,
    // Whatever prints an address needs address.ts, to hide its password.
    to: /^runners\/queue\/(?!address)/,
    values: anyValue,
    why: 'Only the re-runs of a ranking use the queue.',
  },
  {
    but: /^((analysis|instrument)\/hooks\/|analysis\/jalangi\/|runners\/(child\/analyses|server\/modes\/hooking)\.ts)/,
    to: /^((analysis|instrument)\/hooks|analysis\/jalangi)\//,
    values: anyValue,
    why: 'Only the hooks mode uses this code.',
  },
];

const layerOf = (file) => LAYERS.indexOf(file.split('/')[0]);

export default {
  meta: {
    type: 'problem',
    schema: [],
    messages: { downward: '{{from}} may import only from the layers above it, and {{to}} is below.', limit: '{{why}}' },
  },
  create: (context) =>
    onImports(context, ({ node, file, target, isLocal, values }) => {
      const [from, to] = [layerOf(file), layerOf(target)];
      if (isLocal && to > from)
        return context.report({ node, messageId: 'downward', data: { from: LAYERS[from], to: LAYERS[to] } });
      const broken = LIMITS.find(
        (limit) =>
          (limit.from?.test(file) ?? true) &&
          !limit.but?.test(file) &&
          limit.to.test(target) &&
          (limit.values === undefined || values.some(limit.values)),
      );
      if (broken) context.report({ node, messageId: 'limit', data: { why: broken.why } });
    }),
};
