import { unique } from '../../base/text.ts';
import type { Guard } from '../../lessons/guard.ts';
import { newLesson } from '../../lessons/lesson.ts';
import { lineThatWrites, tryExample } from '../examples.ts';
import { patternWords } from '../shell/loose-pattern.ts';
import { readShell } from '../shell/read-shell.ts';
import { exactly } from './bans/guards-of-ban.ts';
import { readBans, withoutLabel } from './bans/read-bans.ts';
import { BANS, clausesOf, commandsOf, has, is, isMark, type Reader, unknownWords, upTo, valuesOf } from './clauses.ts';
import { readBranchName, readManner, readMessage, readPlace } from './read-forms.ts';
import { readCheck, readCompanions, readDocument } from './read-steps.ts';
import { readSentences, type Sentence, type Token } from './tokens.ts';

// From a rule's words to guards, with no model. words.ts and idioms.ts hold what words mean, tokens.ts finds them in a sentence, and
// the first of these readers that understands the sentence makes its guards.

const READERS: Reader[] = [readDocument, readCheck, readCompanions, readPlace, readBranchName, readMessage, readBans, readManner];

/** A longer text is an explanation, whose sentences limit each other in ways that a grammar cannot follow. */
const readRule = (text: string): Sentence[] => (text.length <= 800 ? readSentences(text) : []);

export function guardsByGrammar(text: string): Guard[] {
  const rule = readRule(text);
  if (has(rule.flat(), 'exempt')) return [];
  const guards = rule
    .filter((sentence) => !hasSetting(sentence) && !isTwoFaced(sentence))
    .flatMap((sentence) => READERS.reduce<Guard[]>((found, read) => (found.length > 0 ? found : read(sentence, rule)), []));
  const remedies = remediesIn(rule).commands.filter((command) => !isBanned(command, guards));
  const spared = guards.flatMap((guard) => remedies.reduce(sparing, [guard]));
  return unique(spared.map((guard) => JSON.stringify(guard))).map((json): Guard => JSON.parse(json));
}

/** "Frontend: …", "as a subagent, …", "… (macOS only)". */
function hasSetting(sentence: Sentence): boolean {
  const start = sentence.findIndex((token) => is(token, ...BANS, 'run', 'use', 'must'));
  return sentence.some(
    (token, index) =>
      (is(token, 'setting') && index < start) || (token.inBrackets && is(token, 'only') && isMark(sentence[index + 1], ')')),
  );
}

/** "Common mistakes: use `x`". Only an item that forbids in its own words is clear. */
function isTwoFaced(sentence: Sentence): boolean {
  const colon = sentence.findIndex((token) => isMark(token, ':'));
  return colon !== -1 && has(sentence.slice(0, colon), 'mistakes') && !has(sentence.slice(colon), ...BANS);
}

/** What a rule says to do instead, as examples that must pass. */
export function remediesOf(text: string, guards: Guard[]): string[] {
  const { commands, texts } = remediesIn(readRule(text));
  // The command that a check must come before, or that needs an option, is named in the same way as a remedy.
  const isSubject = (command: string): boolean =>
    guards.some((guard) => (guard.needs || guard.unread || guard.unless) && guard.run?.includes(command));
  const glob = guards.find(({ adds }) => adds)?.write?.[0];
  return [
    ...commands.filter((command) => !isSubject(command) && !isBanned(command, guards)),
    ...(glob ? texts.map((one) => lineThatWrites(one, glob)) : []),
  ];
}

const isBanned = (command: string, guards: Guard[]): boolean =>
  / (?:run|exec) /.test(command) && guards.some(({ run }) => run?.includes(command));

function remediesIn(rule: Sentence[]): { commands: string[]; texts: string[] } {
  const offered = rule
    .map(withoutLabel)
    .flatMap(clausesOf)
    .flatMap((clause): Token[] => {
      // "The Gradle wrapper (`./gradlew`)" does not offer `gradle`.
      const isAdjective = (index: number): boolean =>
        unknownWords(clause.slice(index + 1, index + 2)) > 0 && isMark(clause[index + 2], '(');
      const said = upTo(clause, (token) => is(token, ...BANS, 'rather', 'askMe', 'before')).filter(
        (token, index) => !(token.things && isAdjective(index)),
      );
      const bracketed = clause.filter(({ inBrackets }) => inBrackets);
      const isOffer =
        has(said, 'use', 'run', 'with', 'fine', 'softly', 'must') ||
        (said.length === 1 && rule.some(([first]) => first === said[0]));
      const forbids =
        has(clause, 'banned', 'mustNot', 'toMe', 'elsewhere', 'only') ||
        is(clause[0], 'because') ||
        (has(said, 'with') && said.some(({ text }) => text.endsWith('skip')));
      return [...(isOffer && !forbids ? said : []), ...(has(bracketed, 'use', 'fine') ? bracketed : [])];
    });
  const options = valuesOf(offered, 'option');
  // Wherever it stands, `bundle exec rspec` is named as the way to run `rspec`.
  const wrapped = rule
    .flat()
    .flatMap((token) => commandsOf(token, false))
    .filter((command) => readShell(command).steps.length > 1 && / (?:run|exec) /.test(command));
  return {
    commands: unique([
      ...wrapped,
      ...offered.flatMap((token) => commandsOf(token, false)),
      ...options.filter((option) => option.startsWith('--force-')).map((option) => `git push ${option}`),
    ]),
    texts: offered.flatMap(({ things = [] }) =>
      things.flatMap(({ kind, values, files }) => (kind === 'text' && !files ? values : [])),
    ),
  };
}

/** Narrows a ban that would stop its own remedy: `pytest` is banned, and `uv run pytest` is not. */
function sparing(guards: Guard[], remedy: string): Guard[] {
  return guards.map((guard) => {
    const stops = (run: string[]): boolean =>
      tryExample(newLesson({ text: '', guards: [{ run, unless: guard.unless }] }), remedy) !== undefined;
    if (
      !guard.run ||
      guard.needs ||
      guard.unread ||
      guard.message ||
      guard.name ||
      guard.adds ||
      guard.changed ||
      guard.branch ||
      !stops(guard.run)
    )
      return guard;
    const others = guard.run.filter((pattern) => pattern !== remedy);
    if (guard.run.includes(remedy)) return others.length > 0 && !guard.unless ? { ...guard, run: others } : guard;
    const words = patternWords(remedy);
    const banned = patternWords(guard.run.find((pattern) => stops([pattern])) ?? '');
    const start = words.indexOf(banned[0] ?? '');
    const options = words.filter((word) => /^-./.test(word) && word !== '--' && !banned.includes(word));
    if (
      start === 0 &&
      options.length === 0 &&
      (words.includes('--') || words.slice(banned.length).some((word) => /[/.*]/.test(word)))
    )
      return { ...guard, run: guard.run.map(exactly) };
    const unless =
      start > 0
        ? words.slice(0, start).join(' ')
        : start === 0 && options.length > 0
          ? (options[0] as string).replace(/=.*/, '')
          : remedy;
    return { ...guard, unless: [...(guard.unless ?? []), unless] };
  });
}
