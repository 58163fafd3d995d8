<script>
  let { cents } = $props();
  const text = $derived('$' + (cents / 100).toFixed(2));
</script>
<span data-testid="total">{text}</span>
