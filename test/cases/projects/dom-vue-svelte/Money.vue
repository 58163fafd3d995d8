<script setup>
import { computed } from 'vue';
const props = defineProps(['cents']);
const text = computed(() => '$' + (props.cents / 100).toFixed(2));
</script>
<template>
  <span data-testid="total">{{ text }}</span>
</template>
