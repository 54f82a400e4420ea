import { terms } from '../base/tokens.ts';
import { TESTS } from '../guards/compile/idioms.ts';
import type { Guard } from '../lessons/guard.ts';
import { isGuard, type LessonContent, pathOfCite } from '../lessons/lesson.ts';
import { globProblem } from '../lessons/patterns.ts';

// What a lesson is about, as the calls that show it. Context comes with a call's result, so a step that leads up to the act counts too.

interface Activity {
  /** Phrases, parted by commas. One must be among the lesson's keywords, in a situation, or at the start of its text. */
  words: string;
  shownBy: Guard[];
}

const touching = (globs: string[]): Guard[] => [{ read: globs }, { write: globs }];
const running = (commands: string): Guard[] => [{ run: commands.split(', ') }];

const ACTIVITIES: Activity[] = [
  { words: 'commit', shownBy: running('git commit, git add, git diff --staged') },
  { words: 'push', shownBy: running('git push, git commit') },
  { words: 'pr, pull request', shownBy: running('gh pr create, gh pr edit, glab mr create, git push') },
  {
    words: 'branch name, name branch, create branch, new branch',
    shownBy: running('git switch -c, git checkout -b, git worktree add'),
  },
  { words: 'rebase, merge, conflict', shownBy: running('git rebase, git merge, git cherry-pick, git pull') },
  {
    words: 'release, tag, publish',
    shownBy: running('git tag, gh release, npm publish, npm version, cargo publish, goreleaser, twine'),
  },
  { words: 'test, spec', shownBy: [{ write: TESTS }, { read: TESTS.filter((glob) => !glob.endsWith('/')) }] },
  {
    words: 'run test, flaky',
    shownBy: running('pytest, jest, vitest, rspec, go test, cargo test, npm test, pnpm test, yarn test, bun test, make test'),
  },
  {
    words: 'dependency, add package, install package, upgrade package',
    shownBy: running('npm install, pnpm add, yarn add, bun add, pip install, uv add, poetry add, cargo add, go get, bundle add'),
  },
  { words: 'migration', shownBy: touching(['migrations/', 'migrate/']) },
  { words: 'deploy', shownBy: running('kubectl apply, helm upgrade, terraform plan, terraform apply, vercel, flyctl deploy') },
  { words: 'dockerfile', shownBy: touching(['Dockerfile*']) },
  { words: 'changelog', shownBy: touching(['CHANGELOG*']) },
];

/** "When you commit", "Before opening a PR", "Commit messages" and "New tests" are about it. A later mention is not. */
const OPENING =
  /^\W*(?:(?:when(?:ever)?|before|while|in|for) [^,.:]{3,40}|(?:(?:all|every|each|new|keep|write|name|sign) )*\w+(?: (?:requests?|names?))?)/i;
const NAMED_FILE = /`((?:[\w.*-]+\/)+[\w.*-]*\.\w+)`/g;
const MAX_FILES = 10;

let stemmed: string[][][] | undefined;

/** The calls at which a lesson is to be given. A guard that stops a call gives the lesson itself, and only when it must. */
export function momentsOf(lesson: LessonContent): Guard[] {
  const advises = lesson.action === 'warn' && lesson.tools.length + lesson.content.length === 0;
  const advised = advises ? [...lesson.paths, ...lesson.guards.flatMap(({ write = [], adds }) => (adds ? [] : write))] : [];
  const named = isGuard(lesson) ? [] : Array.from(lesson.text.matchAll(NAMED_FILE), ([, path = '']) => path);
  const cited = lesson.cites.map(pathOfCite).filter((path) => !/:\/\/|\/$/.test(path));
  const sound = (globs: string[]): string[] => globs.filter((glob) => /\w/.test(glob) && !globProblem(glob)).slice(0, MAX_FILES);
  const [read, write] = [sound([...advised, ...cited, ...named]), sound([...cited, ...named])];
  return [
    ...(read.length > 0 ? [{ read }] : []),
    ...(write.length > 0 ? [{ write }] : []),
    ...(isGuard(lesson) ? [] : activitiesOf(lesson)),
  ];
}

function activitiesOf({ text, keywords, situations, kind }: LessonContent): Guard[] {
  stemmed ??= ACTIVITIES.map(({ words }) => words.split(', ').map(terms));
  const opening = kind === 'fact' ? [] : [OPENING.exec(text)?.[0] ?? ''];
  const [chosen, said] = [keywords.map(terms), [...situations, ...opening].map(terms)];
  const isAbout = (phrase: string[]): boolean =>
    [...said, ...chosen.filter((keyword) => keyword.length <= phrase.length + 1)].some((words) =>
      phrase.every((term) => words.includes(term)),
    );
  return ACTIVITIES.flatMap(({ shownBy }, index) => (stemmed?.[index]?.some(isAbout) ? shownBy : []));
}
