// Usage: npm run eval [-- corrections|rules|keywords [FILE]]
// Scores the configured provider, or with provider `none` what stands in for it. See docs/architecture.md.

import { scoreCorrections } from './corrections.ts';
import { scoreKeywords } from './keywords.ts';
import { scoreRules } from './rules.ts';

const PARTS = { corrections: scoreCorrections, rules: scoreRules, keywords: scoreKeywords };

async function main() {
  const [part, file] = process.argv.slice(2);
  if (part && !Object.hasOwn(PARTS, part)) throw new Error(`"${part}" is none of ${Object.keys(PARTS).join(', ')}.`);
  for (const score of part ? [PARTS[part]] : Object.values(PARTS)) console.log(`${(await score(file)).join('\n')}\n`);
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
