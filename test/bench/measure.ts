import { execFileSync } from 'node:child_process';

// Times are compared within one run, since they mean little across machines or moments.

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export function wallMs(task: () => unknown): number {
  const start = performance.now();
  task();
  return performance.now() - start;
}

/** This process's own processor time, which other work on the machine disturbs less than it does the clock. */
export function cpuMs(task: () => unknown): number {
  const start = process.cpuUsage();
  task();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** The median time of each task. They take turns, so that a busy spell falls on all alike. */
export function compare<Name extends string>(
  tasks: Record<Name, () => unknown>,
  rounds = 5,
  time = wallMs,
): Record<Name, number> {
  const entries = Object.entries<() => unknown>(tasks);
  const times = Array.from({ length: rounds }, () => entries.map(([, task]) => time(task)));
  return Object.fromEntries(entries.map(([name], index) => [name, median(times.map((round) => round[index]))])) as Record<
    Name,
    number
  >;
}

/** Runs a script in a process of its own, and returns the most memory that it held, in megabytes. */
export function peakMegabytes(script: string, args: string[]): number {
  const report = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';
  const output = execFileSync(process.execPath, ['--import', report, script, ...args], { encoding: 'utf8' });
  return Number(output.trim().split('\n').at(-1)) / 1024;
}

/** Prints a figure beside its limit. One that is over makes the script fail. */
export function report(label: string, value: number, limit: number, unit: string): void {
  if (!(value <= limit)) process.exitCode = 1;
  console.log(`${label.padEnd(56)}${value.toFixed(2).padStart(8)} ${unit}  (${value <= limit ? 'within' : 'OVER'} ${limit})`);
}
