import assert from 'node:assert';
import { test } from 'node:test';
import { ticket } from './ticket.js';

// Every ticket has a booking fee of 1.
test('a child on Monday', () => assert.equal(ticket(9, 'Monday'), 11));
test('a pensioner on Sunday', () => assert.equal(ticket(70, 'Sunday'), 16));
test('an adult on Monday', () => assert.equal(ticket(30, 'Monday'), 21));
