export const state = { closed: false };
export let opened = 0;
let isMuted = false, rings = 0;
export function ring() { rings++; }
export function open() { opened++; }
export function mute() { isMuted = true; }
export default function () { state.closed = true; }
export { isMuted as muted };
