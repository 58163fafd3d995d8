import assert from 'node:assert';
import test from 'node:test';
import { within } from '@testing-library/dom';
import userEvent from '@testing-library/user-event';
import { Window } from 'happy-dom';
import { showForm } from './form.js';
const show = () => showForm(new Window(), ['bread', 'tea', 'butter']);
test('typed', async () => {
  const page = show();
  const user = userEvent.setup({ document: page.ownerDocument });
  await user.type(within(page).getByLabelText('Name'), 'Ada');
  await user.click(within(page).getByRole('button', { name: 'Send' }));
  within(page).getByText('Thank you, Ada');
});
test('data', () => assert.equal(show().querySelector('li').getAttribute('data-code'), 'br'));
test('style', () => assert.equal(show().querySelector('li').style.width, '5px'));
test('class', () => assert.ok(show().querySelector('li').classList.contains('long')));
test('list', () => {
  const texts = Array.from(show().querySelectorAll('li'), (item) => item.textContent);
  assert.deepEqual(texts, ['bread', 'tea', 'butter']);
});
