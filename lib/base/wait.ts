/** The monotonic clock, in milliseconds. `performance.now` would load a module first, which takes a hook 2 ms. */
export const uptime = (): number => process.uptime() * 1000;

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Polls until `test` holds, and says whether it did in time. Uses the monotonic clock, which cannot jump. */
export async function waitUntil(test: () => boolean, timeoutMs: number, everyMs: number = 20): Promise<boolean> {
  const end = uptime() + timeoutMs;
  while (!test()) {
    if (uptime() >= end) return false;
    await sleep(everyMs);
  }
  return true;
}
