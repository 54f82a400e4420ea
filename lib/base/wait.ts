export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Polls until `test` holds, and says whether it did in time. Uses the monotonic clock, which cannot jump. */
export async function waitUntil(test: () => boolean, timeoutMs: number, everyMs: number = 20): Promise<boolean> {
  const end = performance.now() + timeoutMs;
  while (!test()) {
    if (performance.now() >= end) return false;
    await sleep(everyMs);
  }
  return true;
}
