import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** A folder may import only from those before it. */
const LAYERS = [
  'support',
  'trace',
  'analysis',
  'instrument',
  'slicer',
  'stacktrace',
  'spectrum',
  'runners',
  'predswitch',
  'mutation',
  'ranking',
  'evaluation',
  'viz',
  'commands',
  'cli',
];

const layering = LAYERS.slice(0, -1).map((layer, i) => ({
  files: [`${layer}/**`],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            regex: `^(\\.\\./)+((${LAYERS.slice(i + 1).join('|')})/|index\\.ts$)`,
            message: `${layer}/ may import only from the folders above it; see docs/architecture.md.`,
          },
        ],
      },
    ],
  },
}));

export default [
  { ignores: ['dist', '.tap', 'test/cases', 'bench/workloads', 'bench/libraries', 'bench/analyses', 'examples'] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['**/*.{ts,cts,tsx}'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  ...layering,
];
