#!/usr/bin/env node
// The command line runs from one bundle of `program.ts`, as Node would take twice as long over its modules.
import { createRequire } from 'node:module';

createRequire(import.meta.url)('./program.bundle.cjs');
