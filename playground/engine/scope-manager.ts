// Stands for instrument/scope-manager.ts. Here it is build.js that leaves out the lists of TypeScript's globals.
export { analyze } from '@typescript-eslint/scope-manager';
