import type { Desk } from './desk.ts';

// A file of its own in dist/, which Node loads by itself: code run from V8's code cache cannot import an ES module.

export async function launch(desk: Desk): Promise<number> {
  return (await import('./run.ts')).runConsole(desk);
}
