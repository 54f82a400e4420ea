import { type Arguments, operandWords, readArguments } from './arguments.ts';
import type { Step } from './read-shell.ts';

// What a run of git or gh says of branches and messages.

export function gitArguments({ words }: Step, ...verbs: string[]): Arguments | undefined {
  const args = readArguments(words);
  return args.name === 'git' && verbs.includes(args.operands[0]?.word ?? '') ? args : undefined;
}

export const NAMING_VERBS = ['checkout', 'switch', 'branch', 'worktree'];
const NAMING_OPTIONS = ['-b', '-B', '-C', '--create', '--force-create', '--orphan'];

/** The name that a step gives to a new or renamed branch. */
export function branchNamedBy(step: Step): string | undefined {
  const args = gitArguments(step, ...NAMING_VERBS);
  if (!args) return undefined;
  const [verb, ...operands] = operandWords(args);
  const given = NAMING_OPTIONS.flatMap((option) => args.options.get(option) ?? []).filter(
    (value) => !args.folders.includes(value),
  );
  const has = (pattern: RegExp): boolean => [...args.options.keys()].some((option) => pattern.test(option));
  const isRenamed = has(/^(?:--move|-M|--copy)$/);
  const onlyLooks = has(
    /^(?:--delete|-D|-l|--list|-a|--all|-r|--remotes|-u|--(?:un)?set-upstream.*|--(?:no-)?merged|--contains|--edit.*)$/,
  );
  const name = verb !== 'branch' ? given[0] : onlyLooks ? undefined : isRenamed ? operands.at(-1) : operands[0];
  return name === undefined || step.unknown.includes(name) ? undefined : name;
}

/** The branch that is out after the step, if it switches to one. */
export function branchOutAfter(step: Step): string | undefined {
  const args = gitArguments(step, 'checkout', 'switch');
  if (!args || args.options.has('--')) return undefined;
  const [, target, other] = operandWords(args);
  const created = NAMING_OPTIONS.flatMap((option) => args.options.get(option) ?? []).find(
    (value) => !args.folders.includes(value),
  );
  // `git checkout src/a.ts` restores a file.
  return created ?? (other === undefined && !/(?:^|\/)\.|\.[a-z]\w*$|\/$/.test(target ?? '.') ? target : undefined);
}

/** The branches that a step names as those it changes. `HEAD` is the one that is out, and `*` every one. */
export function branchesActedOn(step: Step): string[] {
  const push = gitArguments(step, 'push');
  if (push) {
    if (['--all', '--mirror', '--branches'].some((option) => push.options.has(option))) return ['*'];
    const specs = operandWords(push).slice(2);
    if (specs.length === 0) return push.options.has('--tags') ? [] : ['HEAD'];
    const isCurrent = (spec: string): boolean => spec === '@' || (step.unknown.includes(spec) && !/:[^$]+$/.test(spec));
    return specs.map((spec) => (isCurrent(spec) ? 'HEAD' : spec.replace(/^.*:|^\+/s, '').replace(/^refs\/heads\//, '')));
  }
  const branch = gitArguments(step, 'branch');
  return branch && branch.operands.length > 1 ? operandWords(branch).slice(1) : ['HEAD'];
}

/** A commit's message or a pull request's title, or the file that holds it. Nothing where only running the line would tell. */
export function messageOf(step: Step): { text: string } | { file: string } | undefined {
  const { options, name } = readArguments(step.words);
  const parts = options.get(name === 'gh' ? '--title' : '--message') ?? [];
  if (parts.length > 0) {
    const isKnown = !step.unknown.some((word) => parts.some((part) => part !== '' && word.endsWith(part)));
    return isKnown ? { text: [...parts, ...(options.get('--trailer') ?? [])].join('\n\n').trim() } : undefined;
  }
  const file = name === 'git' ? options.get('--file')?.[0] : undefined;
  if (file === '-' || file === '/dev/stdin') return step.input === undefined ? undefined : { text: step.input.trim() };
  return file === undefined ? undefined : { file };
}
