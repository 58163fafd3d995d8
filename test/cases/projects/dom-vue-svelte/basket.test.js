import { mount, tick } from 'svelte';
import { expect, test } from 'vitest';
import { createApp, nextTick } from 'vue';
import SvelteBasket from './Basket.svelte';
import VueBasket from './Basket.vue';
const frameworks = {
  vue: [(target, props) => createApp(VueBasket, props).mount(target), nextTick],
  svelte: [(target, props) => mount(SvelteBasket, { target, props }), tick],
};
for (const [name, [render, update]] of Object.entries(frameworks)) {
  const show = () => {
    const target = document.body.appendChild(document.createElement('div'));
    render(target, { price: 400, name: 'guest' });
    return target;
  };
  test(`${name}-text`, async () => {
    const page = show();
    page.querySelector('button').click();
    await update();
    expect(page.querySelector('span').textContent).toBe('$8.00');
  });
  test(`${name}-class`, () => expect(show().querySelector('button + button').className).toBe(''));
  test(`${name}-absent`, () => expect(show().querySelector('[role=alert]')).not.toBeNull());
}
