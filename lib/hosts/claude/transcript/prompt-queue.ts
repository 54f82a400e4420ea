export interface QueuedPrompt {
  at: string;
  /** `''` for a machine prompt, which still holds its place. */
  text: string;
}

export interface QueueState {
  waiting: QueuedPrompt[];
  /** Prompts taken mid-turn whose attachment may still follow. */
  absorbed: string[];
  /** Prompts whose attachment came before their `remove`. */
  attached: string[];
  dequeued: boolean;
  /** The prompt last taken mid-turn, until anything else happens. Some clients repeat it as a message. */
  justTaken?: string;
}

// A prompt typed mid-turn is recorded as `enqueue`. If the turn ends first, `dequeue` follows and the prompt comes again
// as a message. If the turn takes it in, `remove` follows, and only newer clients add a `queued_command` attachment.

export function emptyQueue(): QueueState {
  return { waiting: [], absorbed: [], attached: [], dequeued: false };
}

/** Returns the prompt that this operation hands to the agent, if no other entry has done so. */
export function applyOperation(queue: QueueState, operation: unknown, at: string, text: string | undefined): string | undefined {
  if (operation === 'enqueue') {
    queue.waiting.push({ at, text: text ?? '' });
    return undefined;
  }
  // The person took everything back to edit it.
  if (operation === 'popAll' && text === undefined) queue.waiting = [];
  const place = text === undefined ? 0 : queue.waiting.findIndex((prompt) => prompt.text === text);
  const prompt = place === -1 ? undefined : queue.waiting.splice(place, 1)[0];
  if (operation === 'dequeue') queue.dequeued = true;
  if (operation !== 'remove' || !prompt?.text || take(queue.attached, prompt.text)) return undefined;
  queue.absorbed.push(prompt.text);
  return prompt.text;
}

/** Whether a `queued_command` attachment is the first record of its prompt reaching the agent. */
export function applyAttachment(queue: QueueState, text: string): boolean {
  if (take(queue.absorbed, text)) return false;
  if (queue.waiting.some((prompt) => prompt.text === text)) queue.attached.push(text);
  return true;
}

/** Records an ordinary prompt, and returns the earlier ones that the queue holds the only record of. */
export function applyPrompt(queue: QueueState, text: string): QueuedPrompt[] {
  const cameFromQueue = queue.dequeued;
  const stranded = cameFromQueue ? [] : undelivered(queue).filter((prompt) => !text.includes(prompt.text));
  if (!cameFromQueue) [queue.waiting, queue.attached] = [[], []];
  [queue.absorbed, queue.dequeued] = [[], false];
  return stranded;
}

export function undelivered(queue: QueueState): QueuedPrompt[] {
  return queue.waiting.filter(({ text }) => text !== '' && !queue.attached.includes(text));
}

function take(list: string[], item: string): boolean {
  const place = list.indexOf(item);
  if (place !== -1) list.splice(place, 1);
  return place !== -1;
}
