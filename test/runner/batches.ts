import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A file that sets its process's user or variables may leave them so, and shares that process with no other. */
const ALONE = /\bprocess\.(?:set[ug]id|chdir|env(?:\.\w+|\[.*\]) = )|(?:assign\(|delete )process\.env/;

/**
 * Deals the files into batches, each for one process, which runs its files one after another.
 * Starting Node and warming up the product take longer than most files' tests.
 */
export function inBatches(root, files, concurrency) {
  const deal = (some, count) =>
    Array.from({ length: Math.min(count, some.length) }, (_, batch) => some.filter((_, index) => index % count === batch));
  const bats = files.filter((file) => file.endsWith('.bats'));
  const alone = files.filter((file) => ALONE.test(readFileSync(join(root, file), 'utf8')));
  const others = files.filter((file) => !bats.includes(file) && !alone.includes(file));
  // The long batches come first, so that no core is idle for long at the end.
  return [...deal(bats, concurrency), ...deal(others, 3 * concurrency), ...alone.map((file) => [file])];
}
