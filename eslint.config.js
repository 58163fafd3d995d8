import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';
import layers, { LAYERS } from './lint/layers.js';
import noCycles from './lint/no-cycles.js';
import noReplaceable from './lint/no-replaceable.js';

export default [
  { ignores: ['dist', '.tap', 'test/cases', 'bench/workloads', 'bench/libraries', 'bench/analyses', 'examples'] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    plugins: { whyslice: { rules: { layers, 'no-cycles': noCycles, 'no-replaceable': noReplaceable } } },
  },
  {
    files: ['**/*.{ts,cts,tsx}'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'whyslice/no-cycles': 'error',
    },
  },
  {
    files: LAYERS.map((layer) => (layer.endsWith('.ts') ? layer : `${layer}/**/*.{ts,cts,tsx}`)),
    rules: { 'whyslice/layers': 'error' },
  },
  {
    // The code that runs inside the program. Only here does a rule need types, which take time to work out.
    files: [
      '{analysis,runners/child}/**/*.{ts,cts}',
      'runners/reach.ts',
      'support/{captured,file-kinds,line-index,natives,places}.ts',
      'trace/{format,links/digest,packing/codec}.ts',
    ],
    // These clear up after one run of a warm worker, which is not used again if they fail.
    ignores: ['runners/child/{checkpoint,kept-realm,page,reset,warm}.ts'],
    languageOptions: { parserOptions: { project: 'lint/tsconfig.json', tsconfigRootDir: import.meta.dirname } },
    rules: { 'whyslice/no-replaceable': 'error' },
  },
];
