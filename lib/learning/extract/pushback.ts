const PUSHBACK =
  /^(?:no[,.!]|nope|don['’]?t|do not|stop|wait|wrong|why (?:did|are|not)|that['’]s (?:not|wrong))|\bI (?:said|told you)\b|\byou (?:forgot|missed|skipped|ignored|broke)\b|\bstill (?:fail|broken|wrong|not)/i;

/** Whether a prompt opens like a correction. It is a rough sign, good for ranking and counting but not for learning. */
export function soundsLikeCorrection(prompt: string): boolean {
  return PUSHBACK.test(prompt.slice(0, 500));
}
