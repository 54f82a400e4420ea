import type { Memory } from './memory.ts';

// A file of its own in dist/, which Node loads by itself: code run from V8's code cache cannot import an ES module.

export async function launch(memory: Memory): Promise<number> {
  return (await import('./console.ts')).runConsole(memory);
}
