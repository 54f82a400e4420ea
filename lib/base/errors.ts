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

/** The errno name of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return isRecord(error) && typeof error.code === 'string' ? error.code : undefined;
}
