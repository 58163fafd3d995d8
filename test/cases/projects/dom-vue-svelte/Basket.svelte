<script>
  import Money from './Money.svelte';
  let { price, name } = $props();
  let cents = $state(price);
  const initial = name.slice(0, 1).toUpperCase();
  const words = `Welcome, ${initial}.`;
  const items = $state(['tea', 'jam', 'rye']);
  const shown = $derived(items.slice(1));
  const isFull = $derived(cents > 5000);
  const isLocked = $derived(items.length > 2);
  let note = $state('');
  const echo = $derived(note.slice(1));
  function add() {
    const next = cents + price * 2;
    cents = next;
  }
</script>
<main>
  <h1>{words}</h1>
  <Money {cents} />
  <button data-testid="add" onclick={add}>One more</button>
  <button id="pay" disabled={isLocked} class:grey={isLocked}>Pay</button>
  {#if isFull}<p role="alert">Free delivery</p>{/if}
  <ul>
    {#each shown as item}<li>{item}</li>{/each}
  </ul>
  <input bind:value={note} />
  <q>{echo}</q>
</main>
