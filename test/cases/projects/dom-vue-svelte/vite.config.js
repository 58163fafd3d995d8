import { svelte } from '@sveltejs/vite-plugin-svelte';
import vue from '@vitejs/plugin-vue';
export default { plugins: [vue(), svelte()], resolve: { conditions: ['browser'] }, test: { environment: 'jsdom', testTimeout: 60000 } };
