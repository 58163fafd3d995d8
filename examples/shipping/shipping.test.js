import assert from 'node:assert';
import { test } from 'node:test';
import { shipping } from './shipping.js';

const costs = (parcel, expected) => assert.equal(shipping(parcel), expected);

test('a light parcel at home', () => costs({ weight: 1, zone: 'home', total: 20 }, 4));
test('a light parcel abroad', () => costs({ weight: 1, zone: 'abroad', total: 20 }, 12));
test('a large order is free', () => costs({ weight: 9, zone: 'home', total: 150 }, 0));
test('a heavy parcel abroad', () => costs({ weight: 9, zone: 'abroad', total: 20 }, 14));
