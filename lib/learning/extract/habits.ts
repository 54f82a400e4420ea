import { DEFAULT_TARGET } from '../../curation/curator.ts';
import type { PastCall } from '../../guards/history/replay.ts';
import { commandsOf } from '../../guards/shell/read-shell.ts';
import { type LessonContent, newLesson } from '../../lessons/lesson.ts';
import { isShellTool } from '../../sessions/tool-use.ts';
import { datedFrom } from '../evidence.ts';

/** Programs that work the same in every project, so that using them is no habit worth a lesson. */
export const EVERYDAY_PROGRAMS = new Set(
  `awk basename cat cd chmod cp curl cut date diff dirname du echo env export false file find gh git grep head jq kill less ln ls mkdir
  mv printf ps pwd read rg rm sed set sleep sort source stat tail tee test touch tr tree true uniq wc which xargs [`.split(/\s+/),
);

const RUNNERS =
  /^(?:npm|pnpm|yarn|bun|deno|npx|bunx|uv|poetry|pipenv|pdm|hatch|bundle|make|just|task|mise|cargo|go|mvn|gradle|dotnet|mix|rake|docker|python3?|\.\/[\w./-]+)$/;
const LINKS = /^(?:run|exec|x|dlx|-m|compose)$/;
const TASK_RUNNERS = /^(?:make|just|task|mise|rake|npm|pnpm|yarn|bun)$/;

const PURPOSES: [pattern: RegExp, phrase: string][] = [
  [/\b(?:e2e|playwright|cypress)\b/, 'End-to-end tests run'],
  [/\bintegration\b/, 'Integration tests run'],
  [/\b(?:tests?|vitest|jest|pytest|mocha|rspec|phpunit|bats|nextest)\b/, 'Tests run'],
  [/\b(?:typecheck|type-check|tsc|mypy|pyright|ty)\b/, 'Types are checked'],
  [/\b(?:fmt|format|prettier|gofmt|black)\b/, 'Code is formatted'],
  [/\b(?:lint|eslint|clippy|ruff|vet|rubocop|shellcheck|biome)\b/, 'The linter runs'],
  [/\b(?:build|compile|bundle$)\b/, 'The project builds'],
  [/\bmigrate\b/, 'Migrations run'],
  [/\b(?:generate|codegen)\b/, 'Code is generated'],
  [/\b(?:dev|serve|start)$/, 'The development server starts'],
  [/^\S+ (?:install|ci|sync)$/, 'Dependencies are installed'],
];

/** A command as its tool and subcommand: `pnpm vitest run src/a.test.ts -t x` is `pnpm vitest run`. */
export function normaliseCommand([program = '', ...args]: string[]): string | undefined {
  if (EVERYDAY_PROGRAMS.has(program) || !/^(?:\.\/)?\w[\w./-]*$/.test(program)) return undefined;
  const kept = [program];
  for (const word of args) {
    const last = kept.at(-1) ?? '';
    const expectsName = LINKS.test(last) ? kept.length === 2 : RUNNERS.test(last);
    const isMode = /^(?:run|check|format|build|test)$/.test(word) && kept.length < 4;
    if (!(expectsName || isMode) || !/^(?:[a-z][\w:-]*|-m)$/.test(word)) break;
    kept.push(word);
  }
  return kept.join(' ');
}

/** What a runner runs is listed after it, and is the same command. */
export function outermost(commands: string[][]): string[][] {
  return commands.filter((words, index) => {
    const before = commands[index - 1] ?? [];
    return !(RUNNERS.test(before[0] ?? '') && before.join(' ').endsWith(` ${words.join(' ')}`));
  });
}

/** For each purpose, the command that has served it most, if it succeeded at least `least` times and more often than not. */
export function findHabits(calls: PastCall[], least: number): LessonContent[] {
  const tallies = new Map<string, { runs: number; failures: number; last: PastCall }>();
  const owners = new Map<string, string>();
  for (const call of calls.filter(({ tool, outcome }) => isShellTool(tool) && outcome !== 'stopped')) {
    // A fork repeats the calls of the session that it came from.
    const key = `${call.at} ${call.subject}`;
    if (!owners.has(key)) owners.set(key, call.session);
    if (owners.get(key) !== call.session) continue;
    for (const command of new Set(outermost(commandsOf(call.read().shell)).flatMap((words) => normaliseCommand(words) ?? []))) {
      const tally = tallies.get(command) ?? { runs: 0, failures: 0, last: call };
      tally[call.outcome === 'succeeded' ? 'runs' : 'failures']++;
      if (call.at > tally.last.at) tally.last = call;
      tallies.set(command, tally);
    }
  }

  const recipes = new Map<string, LessonContent>();
  for (const [command, { runs, failures, last }] of [...tallies].sort((a, b) => b[1].runs - a[1].runs)) {
    const purpose = purposeOf(command);
    if (!purpose || runs < least || runs <= failures || recipes.has(purpose)) continue;
    const source = { session: last.session, by: 'agent', quote: command };
    const text = `${purpose} with \`${command}\`.`;
    recipes.set(
      purpose,
      newLesson({
        text,
        kind: 'recipe',
        target: DEFAULT_TARGET.recipe,
        reason: `it succeeded ${runs} times`,
        source,
        ...datedFrom(last.at),
      }),
    );
  }
  return [...recipes.values()];
}

/** What a normalised command is for, as the start of a sentence. */
export function purposeOf(command: string): string | undefined {
  const [program = '', ...words] = command.split(' ');
  const task = /^(?:npm|pnpm|yarn|bun|mise)$/.test(program) ? (words[0] === 'run' ? words[1] : undefined) : words[0];
  return (
    PURPOSES.find(([pattern]) => pattern.test(command))?.[1] ??
    (TASK_RUNNERS.test(program) && task ? `The ${task} task runs` : undefined)
  );
}
