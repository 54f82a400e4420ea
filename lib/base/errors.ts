import { isRecord } from './json.ts';

/** What a front end can act on without reading the message. `usage` is a wrong call, and `refused` a right one that is not safe. */
export type ErrorCode = 'usage' | 'no-memory' | 'not-found' | 'ambiguous' | 'refused' | 'busy' | 'git' | 'failed';

/** An expected failure, whose message names the cause and the way out. */
export function failure(message: string, code: ErrorCode = 'failed'): Error {
  return Object.assign(new Error(message), { failure: code });
}

export function usageError(message: string): Error {
  return failure(message, 'usage');
}

export function errorCodeOf(error: unknown): ErrorCode {
  return isRecord(error) && typeof error.failure === 'string' ? (error.failure as ErrorCode) : 'failed';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The message for whoever ran a command. A system's or git's refusal to write gets its likely cause and the way out. */
export function explainError(error: unknown): string {
  const message = messageOf(error);
  if (!isWriteRefused(error) && !/Read-only file system|Operation not permitted/i.test(message)) return message;
  return `${message.replace(/^ENOENT: .*?, /, 'cannot ').replace(/\.$/, '')}. That place is read-only for this process. In an agent's sandbox, run the command outside it; otherwise check the permissions.`;
}

/** The errno name of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return isRecord(error) && typeof error.code === 'string' ? error.code : undefined;
}

/** Linux's sandboxes say EROFS and that of macOS EPERM. Where it has to make a parent folder too, Node 20 reports ENOENT. */
export function isWriteRefused(error: unknown): boolean {
  const isMasked = codeOf(error) === 'ENOENT' && isRecord(error) && error.syscall === 'mkdir';
  return isMasked || /^(?:EROFS|EPERM|EACCES)$/.test(codeOf(error) ?? '');
}
