import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A hook logs its faults and exits 0, so a crash looks like having nothing to say. This tells the two apart. */
export class LoggedErrors {
  #seen = new Set<string>();
  #expected = [];
  #tolerated = [];

  expect(pattern) {
    this.#expected.push(pattern);
  }

  tolerate(pattern) {
    this.#tolerated.push(pattern);
  }

  /** Reads every log under the folder. What was read once is kept, even if the log is then deleted. */
  collect(folder) {
    for (const entry of orNothing(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      const path = join(folder, entry.name);
      if (entry.isDirectory() && !['objects', 'node_modules'].includes(entry.name)) this.collect(path);
      if (!entry.isFile() || !entry.name.startsWith('log.jsonl')) continue;
      for (const line of orNothing(() => readFileSync(path, 'utf8').split('\n')) ?? []) {
        const { level, area, message } = orNothing(() => JSON.parse(line)) ?? {};
        if (level === 'error') this.#seen.add(`${area}: ${message}`);
      }
    }
    return this;
  }

  check() {
    const seen = [...this.#seen];
    const matches = (error, pattern) => (typeof pattern === 'string' ? error.includes(pattern) : pattern.test(error));
    const declared = [...this.#expected, ...this.#tolerated];
    const faults = [
      ...seen
        .filter((error) => !declared.some((pattern) => matches(error, pattern)))
        .map((error) => `Logged, and not declared with expectError: ${error}`),
      ...this.#expected
        .filter((pattern) => !seen.some((error) => matches(error, pattern)))
        .map((pattern) => `Declared, and never logged: ${pattern}`),
    ];
    if (faults.length > 0) assert.fail(faults.join('\n'));
  }
}

/** Tests delete and damage caches, and a worker may be doing so too. */
function orNothing(read) {
  try {
    return read();
  } catch {
    return undefined;
  }
}
