import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Span } from './secret-patterns.ts';

// package.json pins the last release that installs on Node 20.
// secretlint's scanners are synchronous, but its engine is not, and it keeps a profiler mark for every call.
// A transcript needs thousands of calls, so the scanners are driven directly, through their documented context.
interface Scanner {
  meta: { id: string };
  create(context: object, options: object): { file?: (source: object) => unknown };
}

let found: Span[] = [];

const context = {
  sharedOptions: {},
  createTranslator: () => () => '',
  ignore: () => {},
  report: ({ range }: { range: Span }) => found.push(range),
};

const scanners = (rules as Scanner[])
  // With the comment filter, "secretlint-disable" in a conversation would turn redaction off.
  .filter((rule) => !rule.meta.id.endsWith('filter-comments'))
  .map((rule) => rule.create(context, {}));

export function findSecretlintSpans(content: string): Span[] {
  found = [];
  const source = { content, filePath: 'text.txt', ext: '.txt', contentType: 'text' };
  for (const scanner of scanners) scanner.file?.(source);
  return found;
}
