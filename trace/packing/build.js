// Compiles codec.wat into dist.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import loadWabt from 'wabt';
import { BINARY_PATH } from '../../dist/trace/packing/codec.js';

const source = path.join(import.meta.dirname, 'codec.wat');
const parsed = (await loadWabt()).parseWat(source, readFileSync(source, 'utf8'));
parsed.validate();
writeFileSync(BINARY_PATH, parsed.toBinary({}).buffer);
