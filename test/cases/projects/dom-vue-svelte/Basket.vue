<script setup>
import { computed, reactive, ref } from 'vue';
import Money from './Money.vue';
const props = defineProps(['price', 'name']);
const cents = ref(props.price);
const initial = props.name.slice(0, 1).toUpperCase();
const words = `Welcome, ${initial}.`;
const items = reactive(['tea', 'jam', 'rye']);
const shown = computed(() => items.slice(1));
const isFull = computed(() => cents.value > 5000);
const isLocked = computed(() => items.length > 2);
const note = ref('');
const echo = computed(() => note.value.slice(1));
function add() {
  const next = cents.value + props.price * 2;
  cents.value = next;
}
</script>
<template>
  <main>
    <h1>{{ words }}</h1>
    <Money :cents="cents" />
    <button data-testid="add" @click="add">One more</button>
    <button id="pay" :disabled="isLocked" :class="{ grey: isLocked }">Pay</button>
    <p v-if="isFull" role="alert">Free delivery</p>
    <ul>
      <li v-for="item in shown" :key="item">{{ item }}</li>
    </ul>
    <input v-model="note" />
    <q>{{ echo }}</q>
  </main>
</template>
