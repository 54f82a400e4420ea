import type { Token } from './tokens.ts';
import type { Tag } from './words.ts';

// Small words that mostly change nothing, and in some places turn a rule round or narrow it.

/** The word's tag, or none if the grammar does not know what it means there. */
type Sense = (before: Token[], after: Token[]) => Tag | undefined;

const HABITS = /^(?:always|never|do not|no longer|only)$/;
const DOINGS: (Tag | undefined)[] = ['use', 'run', 'add', 'edit', 'update', 'create', 'remove', 'read', 'keep'];
const OFFERS: (Tag | undefined)[] = ['use', 'run', 'with', 'softly'];

const said = (tokens: Token[]): Token[] => tokens.filter(({ tag }) => tag !== 'filler');
const nameOf = (token: Token | undefined): string | undefined => token?.things?.[0]?.values[0];
const programOf = (token: Token | undefined): string | undefined => nameOf(token)?.split(' ')[0];

/** "Mark it as `x`" gives no reason. */
const as: Sense = (_before, [next]) => (next?.things ? 'with' : 'because');

/** "You never run `x`" and "you always use `x`" are as often a reproach as an order. "Make sure you never" and "you must" are orders. */
const you: Sense = (before, after) => {
  const [last, [next, second]] = [said(before).at(-1), said(after)];
  const opensClause = !last?.things && (!last?.tag || last.tag === 'and');
  const tells = HABITS.test(next?.text ?? '') ? second?.tag !== 'must' : DOINGS.includes(next?.tag);
  return opensClause && tells ? 'describes' : 'filler';
};

/** "I never run `x`" tells of the speaker, while "I use `a`, not `b`" is a choice. */
const i: Sense = (before, after) => (after[0]?.text === 'use' ? 'filler' : you(before, after));

/**
 * "Bare `except:`" is that very text, and "bare `pytest`" is any run of it if the rule offers another way, such as `uv run pytest`.
 * Otherwise "plain `git push`" is the command with nothing after it.
 */
const bare: Sense = (before, [next, ...after]) => {
  const kind = next?.things?.[0]?.kind;
  const offersAnother = (tokens: Token[]): boolean =>
    tokens.some((token, at) => token.things && OFFERS.includes(tokens[at - 1]?.tag) && programOf(token) !== programOf(next));
  if (kind === 'text' || (kind && [said(before), said(after)].some(offersAnother))) return 'filler';
  return kind === 'command' || kind === 'act' ? 'whole' : undefined;
};

/** No guard can tell the system's `gradle` from another, unless the rule names that one, as `./gradlew`. */
const system: Sense = (before, [next, ...after]) =>
  [...before, ...after].some((token) => nameOf(token)?.includes(programOf(next) ?? '\0')) ? 'filler' : undefined;

const SENSES = new Map(
  Object.entries({ as, you, i, bare, plain: bare, raw: bare, system, 'system-wide': system, global: system }),
);

export function withSenses(tokens: Token[]): Token[] {
  return tokens.map((token, index) => {
    const sense = token.things ? undefined : SENSES.get(token.text);
    return sense ? { ...token, tag: sense(tokens.slice(0, index), tokens.slice(index + 1)) } : token;
  });
}
