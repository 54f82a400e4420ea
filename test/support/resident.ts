import { commandInProcess, hookInProcess } from './in-process.ts';

// What a bats test may ask of the runner's process, where the product is loaded already. resident.bash is the other end.

/** `words` are the sandbox's variables, a `--`, and the arguments. Later variables win, as with `env`. */
function launch(cwd, words) {
  const end = words.indexOf('--');
  const env = Object.fromEntries(words.slice(0, end).map((variable) => /^(.*?)=(.*)/s.exec(variable).slice(1)));
  return { options: { cwd, env }, args: words.slice(end + 1) };
}

export function command(cwd, ...words) {
  const { options, args } = launch(cwd, words);
  return commandInProcess(args, options);
}

export async function hook(cwd, ...words) {
  const { options, args } = launch(cwd, words);
  const [event, input] = args;
  // As on the host, only SessionStart and SubagentStart answer in parts, and an empty part is the last.
  const answers = await hookInProcess(event, event.endsWith('Start') ? Infinity : 1, { ...options, input });
  return {
    code: Math.max(...answers.map(({ code }) => code)),
    stdout: answers.map(({ stdout }) => stdout).join(''),
    stderr: answers[0].stderr,
  };
}
