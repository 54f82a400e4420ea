/**
 * Words that plainly state a rule.
 * Built-in extraction knows more ways, but its patterns take twice as long to compile as Node takes to start.
 */
const CUES = [
  'always|never|remember|from now on|going forward|in (the )?future|#lesson',
  "don('|’)?t ever|i prefer|told you",
  "we (don('|’)t |do not |only )?use|we(('|’)ve| have)? (moved|switched|migrated)",
  "use [^ ]+( here)?,? (not|instead of)|(don('|’)?t|do not) use [^ ]+, use",
  '(every time|whenever) you|before (every|each) (commit|push|merge|release)',
].join('|');

export function statesRule(prompt: string): boolean {
  return new RegExp(`(?<![\\w&])(${CUES})\\b`).test(prompt.toLowerCase().replace(/never ?mind/g, '_'));
}
