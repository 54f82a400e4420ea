import fs from 'node:fs';
import { Readable, Writable } from 'node:stream';
import { COMMANDS } from '../../lib/commands/main.ts';
import { runCommandLine } from '../../lib/commands/run.ts';
import { work } from '../../lib/events/hand-off.ts';
import { onPermission } from '../../lib/events/listen.ts';
import { onPrompt } from '../../lib/events/prompt.ts';
import { onSessionEnd } from '../../lib/events/session-end.ts';
import { onSessionStart } from '../../lib/events/session-start.ts';
import { onSubagentStart } from '../../lib/events/subagent-start.ts';
import { onToolFailure } from '../../lib/events/tool-failure.ts';
import { onToolUse } from '../../lib/events/tool-use.ts';
import { onTurnEnd } from '../../lib/events/turn-end.ts';
import { answerHook } from '../../lib/hooks/run.ts';
import { replaceEnvironment } from './environment.ts';
import './fake-clock.cjs';

// Runs the product in the test's own process, which takes a fraction of the time that bash and Node need to start.

const EVENTS = {
  SessionStart: ['session-start', onSessionStart],
  SubagentStart: ['subagent-start', onSubagentStart],
  UserPromptSubmit: ['prompt', onPrompt],
  PreToolUse: ['tool-use', onToolUse],
  PermissionRequest: ['permission', onPermission],
  PostToolUseFailure: ['tool-failure', onToolFailure],
  Stop: ['turn-end', onTurnEnd],
  SessionEnd: ['session-end', onSessionEnd],
};

let isBusy = false;

/** Runs `act` with the folder, environment and streams that a process of its own would have. */
export async function asProcess({ cwd, env, input = '' }, act) {
  if (isBusy) throw new Error('Only one thing at a time can run in this process. For a race, call useScripts() first.');
  const output = { stdout: '', stderr: '' };
  const collect = (name) =>
    new Writable({
      write(chunk, _, done) {
        output[name] += chunk;
        done();
      },
    });
  const streams = { stdin: Readable.from([Buffer.from(input)]), stdout: collect('stdout'), stderr: collect('stderr') };
  const outer = { cwd: process.cwd(), env: { ...process.env }, properties: Object.getOwnPropertyDescriptors(process) };
  process.chdir(cwd);
  isBusy = true;
  replaceEnvironment(env);
  for (const [name, value] of Object.entries(streams)) Object.defineProperty(process, name, { value, configurable: true });
  const { readFileSync } = fs;
  fs.readFileSync = (file, encoding) => (file === 0 ? input : readFileSync(file, encoding));
  try {
    const result = await act();
    return { result, ...output };
  } finally {
    fs.readFileSync = readFileSync;
    for (const name of Object.keys(streams)) Object.defineProperty(process, name, outer.properties[name]);
    replaceEnvironment(outer.env);
    process.chdir(outer.cwd);
    isBusy = false;
  }
}

export async function commandInProcess(args, options) {
  const { result: code, stdout, stderr } = await asProcess(options, () => runCommandLine(COMMANDS, args));
  return { code, stdout, stderr };
}

/** What each of the event's `slots` commands prints. It returns only when the worker that they started has finished too. */
export async function hookInProcess(event, slots, options) {
  const [type, handler] = EVENTS[event];
  const { result: answers, stderr } = await asProcess(options, async () => {
    const [answers, workers] = [[], []];
    const startWorker = (handOff) => workers.push(new Promise(setImmediate).then(() => work(handOff)));
    try {
      for (let part = 1; part <= slots && answers.at(-1) !== ''; part++)
        answers.push(await answerHook(type, handler, { payload: JSON.parse(options.input), part, startWorker }));
    } finally {
      await Promise.all(workers);
    }
    return answers;
  });
  return answers.map((stdout) => ({ code: 0, stdout, stderr }));
}
