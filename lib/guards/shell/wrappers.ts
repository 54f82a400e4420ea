import { NO_RUNNERS } from './programs.ts';

/** What a program goes on to run: other commands as words, or shell source. */
export interface Wrapped {
  commands: string[][];
  scripts: string[];
}

/** Programs that run their arguments, each with its options that take a value. */
const WRAPPERS: Record<string, string> = {
  sudo: '-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir',
  doas: '-u -C',
  env: '-u -C -P -S --unset --chdir --split-string',
  command: '',
  builtin: '',
  exec: '-a',
  time: '-f -o --format --output',
  nice: '-n --adjustment',
  ionice: '-c -n',
  nohup: '',
  setsid: '',
  caffeinate: '-t -w',
  'xvfb-run': '-n -s --server-args',
  stdbuf: '-i -o -e',
  timeout: '-s -k --signal --kill-after',
  xargs: '-a -d -E -I -J -L -n -P -s --max-args --max-procs --delimiter --arg-file',
  watch: '-n --interval',
  corepack: '',
  'cross-env': '',
  dotenv: '-e -c -f -v',
  'dotenvx run': '-f -e --env-file',
  'direnv exec': '',
  'mise exec': '-C -c --cd',
  'mise x': '-C -c --cd',
  'asdf exec': '',
  npx: '-p -c -w --package --call --workspace',
  pnpx: '-p --package',
  bunx: '-p --package',
  uvx: '-p --from --with --python',
  pnpm: '-C -F --dir --filter',
  yarn: '--cwd',
  'npm exec': '-p -c -w --package --call --workspace',
  'pnpm exec': '',
  'pnpm dlx': '--package',
  'yarn exec': '',
  'yarn dlx': '-p --package',
  'yarn run': '',
  'yarn workspace': '',
  'bun x': '-p --package',
  'bun run': '--cwd --filter',
  'uv run': '-p --with --python --project --directory --extra --group --package',
  'poetry run': '',
  'pipenv run': '',
  'pdm run': '',
  'hatch run': '',
  'pixi run': '-e --environment',
  'conda run': '-n -p --name --prefix',
  'pipx run': '--spec',
  'coverage run': '--source --rcfile --include --omit',
  'bundle exec': '',
  'composer exec': '',
};

/** `pnpm prisma` and `yarn prisma` run that program, unless the word is a verb of their own. These verbs name programs too. */
const OWN_VERBS: Record<string, RegExp> = {
  pnpm: /^(?:install|rm|ls|ln|link|unlink|env|patch|test|init)$/,
  yarn: /^(?:install|npm|link|unlink|patch|test|init|info)$/,
};

const SHELLS = new Set(['sh', 'bash', 'zsh', 'dash', 'ksh', 'ash']);
/** Options whose value is itself shell source. */
const SCRIPT_OPTIONS: Record<string, RegExp> = {
  env: /^(?:-S|--split-string)$/,
  npx: /^(?:-c|--call)$/,
  su: /^(?:-c|--command)$/,
};

/** `/usr/bin/git` is `git`, and `npx tsc@5` runs `tsc`. */
export function programName(word: string): string {
  return word.slice(word.lastIndexOf('/') + 1).replace(/(?<=.)@.*/s, '');
}

/** `input` is the text of a heredoc or a pipe that feeds the command. */
export function unwrap([first = '', ...args]: string[], input: string | undefined): Wrapped {
  const program = programName(first);
  const nothing: Wrapped = { commands: [], scripts: [] };
  if (SHELLS.has(program)) return runByShell(args, input);
  if (program === 'eval') return { ...nothing, scripts: [args.join(' ')] };
  if (program === 'find') return { ...nothing, commands: findActions(args) };
  if (/^python[\d.]*$/.test(program)) return { ...nothing, commands: moduleRunBy(args) };
  // `command -v npm` only looks the program up.
  if (program === 'command' && /^-p?[vV]/.test(args[0] ?? '')) return nothing;

  const verb = args.findIndex((word) => Object.hasOwn(WRAPPERS, `${program} ${word}`));
  const [name, rest] =
    verb !== -1 && (verb === 0 || args[0]?.startsWith('-'))
      ? [`${program} ${args[verb]}`, args.slice(verb + 1)]
      : [program, args];
  if (!Object.hasOwn(WRAPPERS, name)) {
    // As in `doppler run -- prisma migrate reset`.
    const command = NO_RUNNERS.includes(program) || !args.includes('--') ? [] : args.slice(args.indexOf('--') + 1);
    return { ...nothing, commands: command[0]?.startsWith('-') ? [] : [afterOptions(command, [])] };
  }
  const command = afterOptions(rest, (WRAPPERS[name] ?? '').split(' '));
  if (Object.hasOwn(OWN_VERBS, name) && OWN_VERBS[name]?.test(command[0] ?? '')) return nothing;
  const options = rest.slice(0, rest.length - command.length);
  const scriptOption = Object.hasOwn(SCRIPT_OPTIONS, name) ? SCRIPT_OPTIONS[name] : undefined;
  const scripts = options.filter((_, index) => scriptOption?.test(options[index - 1] ?? ''));
  if (program === 'watch') return { ...nothing, scripts: [command.join(' ')] };
  // Before the command can stand the tools to run it with, a duration, a folder or a workspace.
  if (program === 'mise' && command.length > 0) return { ...nothing, commands: [rest.slice(rest.indexOf('--') + 1)] };
  const skipped = ['timeout', 'direnv exec', 'yarn workspace'].includes(name) ? 1 : 0;
  return { commands: [command.slice(skipped)], scripts };
}

function afterOptions(args: string[], withValue: string[]): string[] {
  // In a cluster such as `-Eu root`, the value belongs to the last letter.
  const takesValue = (word: string): boolean =>
    withValue.includes(/^-[A-Za-z]{2,3}$/.test(word) && !withValue.includes(word.slice(0, 2)) ? `-${word.at(-1)}` : word);
  let index = 0;
  for (let word = args[0]; word !== undefined && /^-|^\w+=/.test(word); word = args[index]) index += takesValue(word) ? 2 : 1;
  return args.slice(index);
}

/** As in `python -u -m pytest`. After a script's name, `-m` is that script's. */
function moduleRunBy(args: string[]): string[][] {
  const command = afterOptions(args, ['-X', '-W', '-c']);
  return args.at(-command.length - 1) === '-m' ? [command] : [];
}

function runByShell(args: string[], input: string | undefined): Wrapped {
  const operands = afterOptions(args, ['-o', '-O', '-euxo', '--rcfile']);
  const options = args.slice(0, args.length - operands.length);
  if (options.some((word) => /^-[a-z]*c[a-z]*$/.test(word))) return { commands: [], scripts: operands.slice(0, 1) };
  if (operands.length > 0 && !options.includes('-s')) return { commands: options.includes('-n') ? [] : [operands], scripts: [] };
  return { commands: [], scripts: input === undefined ? [] : [input] };
}

function findActions(args: string[]): string[][] {
  return args.flatMap((word, start) => {
    if (!/^-(?:exec|execdir|ok|okdir)$/.test(word)) return [];
    const end = args.findIndex((other, index) => index > start && (other === ';' || other === '+'));
    return [args.slice(start + 1, end === -1 ? undefined : end)];
  });
}
