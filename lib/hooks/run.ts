import { closeSync, readFileSync, writeSync } from 'node:fs';
import { parseJson } from '../base/json.ts';
import type { EventContext, Handler } from '../events/handle.ts';
import { handleEvent } from '../events/handle.ts';
import type { EventType } from '../hosts/host.ts';
import { DEFAULT_HOST, hostOf } from '../hosts/registry.ts';
import { HOST_IDS, type HostId } from '../sessions/session-ref.ts';
import type { HandOff } from '../worker/hand-off.ts';

export interface HookInput extends Pick<EventContext, 'part' | 'startWorker' | 'vouchedStamp'> {
  payload: unknown;
  host?: HostId;
}

/** hooks/run.sh starts the worker on this pipe with the Node that its first line names. Starting it from here would take 15 ms. */
const WORKER_PIPE = 3;

/** From a host's payload to what is printed for it. */
export async function answerHook<Type extends EventType>(type: Type, handler: Handler<Type>, input: HookInput): Promise<string> {
  const host = hostOf(input.host ?? DEFAULT_HOST);
  const event = host.decode(type, input.payload, process.env);
  if (!event) return '';
  const supplemented: Handler<Type> = async (_event, context) => {
    await context.attempt(() => host.supplement?.(event, input.payload));
    return handler(event, context);
  };
  return host.encode(event, await handleEvent(event, host.supplement ? supplemented : handler, input));
}

/** The same as a program that a script in hooks/ has started, with the slot and the host as its arguments. */
export async function runHook<Type extends EventType>(type: Type, handler: Handler<Type>): Promise<void> {
  const stdout = await answerHook(type, handler, {
    ...readInput(),
    part: Number(process.argv[2] ?? 1),
    host: HOST_IDS.find((id) => id === process.argv[3]),
    startWorker,
  });
  // Taking Node down in order costs milliseconds.
  if (writeOutput(Buffer.from(stdout))) process.exit();
}

/** hooks/slots.sh may put a line before the payload. */
function readInput(): Pick<HookInput, 'payload' | 'vouchedStamp'> {
  try {
    const text = readFileSync(0, 'utf8');
    const [line = '', vouchedStamp] = /^=(.*)\n/.exec(text) ?? [];
    return { payload: parseJson(text.slice(line.length)), vouchedStamp };
  } catch {
    return { payload: undefined };
  }
}

function startWorker(handOff: HandOff): void {
  const bytes = Buffer.from(`${process.execPath}\n${JSON.stringify(handOff)}`);
  for (let written = 0; written < bytes.length; ) written += writeSync(WORKER_PIPE, bytes, written);
  closeSync(WORKER_PIPE);
}

/** Setting up `process.stdout` takes milliseconds, so it is used only for what a full pipe will not take at once. */
function writeOutput(bytes: Buffer): boolean {
  let written = 0;
  try {
    while (written < bytes.length) written += writeSync(1, bytes, written);
  } catch {
    process.stdout.on('error', () => {}).write(bytes.subarray(written));
  }
  return written === bytes.length;
}
