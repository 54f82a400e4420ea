import { describeProcess, type ProcessDetails } from '../../base/processes.ts';

// Some clients do not tell a hook whether anybody is at the keyboard. Their own command line does.

const MAX_DEPTH = 12;

/** The nearest process above this one whose program, or the script that its program runs, has such a path. */
export function findClientProcess(program: RegExp): ProcessDetails | undefined {
  for (let [pid, depth] = [process.ppid, 0]; pid > 0 && depth < MAX_DEPTH; depth++) {
    const found = describeProcess(pid);
    if (!found) return undefined;
    const [first = '', ...rest] = found.args;
    const script = /(?:^|\/)node$/.test(first) ? rest.find((word) => !word.startsWith('-')) : undefined;
    if (program.test(script ?? first)) return found;
    pid = found.parent;
  }
  return undefined;
}

export const isAtTerminal = (client: ProcessDetails | undefined, headlessFlag: RegExp): boolean =>
  client?.hasTerminal === true && !client.args.some((word) => headlessFlag.test(word));
