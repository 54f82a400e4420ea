import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { printable } from '../../lib/base/text.ts';
import { REDACTED, redact } from '../../lib/redact/redact.ts';
import { fill, formsIn, halfOf, isChanged, leaksOf, valuesFor } from '../redact/corpus.ts';

// Usage: npx tsx test/bench/redaction.ts [--half 1|2] [--list] [FOLDER...]
// Counts misses and false hits on each half of the corpus or, with folders, the lines of their text files that change.

const { values: options, positionals: folders } = parseArgs({
  options: { half: { type: 'string' }, list: { type: 'boolean' } },
  allowPositionals: true,
});

function scoreHalf(half: number): void {
  const [secrets, harmless] = [formsIn('secrets'), formsIn('harmless')].map((all) =>
    all.filter((form) => halfOf(form) === half - 1),
  );
  const missed = secrets.map((form) => ({ form, leaks: leaksOf(form) })).filter(({ leaks }) => leaks.length > 0);
  const changed = harmless.filter(isChanged);
  const [tried, leaked] = [secrets.flatMap((form) => valuesFor(form)), missed.flatMap(({ leaks }) => leaks)];
  console.log(
    `Half ${half}: ${leaked.length} of ${tried.length} secrets missed, in ${missed.length} of ${secrets.length} forms; ${changed.length} of ${harmless.length} harmless lines changed`,
  );
  if (!options.list) return;
  for (const { form, leaks } of missed) console.log(`  missed ${leaks.length}: ${form.replace('§', () => leaks[0])}`);
  for (const form of changed) console.log(`  changed: ${redact(fill(form)).replaceAll('\n', '⏎')}`);
}

/** In a file of JSON lines, the text is in the strings. */
function textsOf(path: string): string[] {
  const content = readFileSync(path, 'utf8');
  if (content.includes('\0')) return [];
  if (!path.endsWith('.jsonl')) return [content];
  return (content.match(/"(?:[^"\\\n]+|\\.)*"/g) ?? []).flatMap((literal) => {
    try {
      return JSON.parse(literal);
    } catch {
      return [];
    }
  });
}

function scoreFolder(folder: string): void {
  const [lines, changed] = [new Set<string>(), new Set<string>()];
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > 4_000_000 || name.endsWith('.map')) continue;
    for (const text of textsOf(join(folder, name))) {
      for (const line of printable(text).split('\n')) lines.add(line);
      for (const line of redact(text).split('\n')) if (line.includes(REDACTED) && !lines.has(line)) changed.add(line);
    }
  }
  console.log(`${folder}: ${changed.size} of ${lines.size} distinct lines changed`);
  for (const line of options.list ? changed : []) {
    const at = line.indexOf(REDACTED);
    console.log(`  ${line.slice(Math.max(0, at - 80), at + 50).trim()}`);
  }
}

if (folders.length > 0) folders.forEach(scoreFolder);
else for (const half of options.half ? [Number(options.half)] : [1, 2]) scoreHalf(half);
