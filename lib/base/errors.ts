import { isRecord } from './json.ts';

/** An expected failure, whose message names the cause and the way out. */
export function failure(message: string): Error {
  return Object.assign(new Error(message), { exitCode: 1 });
}

/** A wrong call of the command line. */
export function usageError(message: string): Error {
  return Object.assign(new Error(message), { exitCode: 2 });
}

export function exitCodeOf(error: unknown): number {
  return isRecord(error) && typeof error.exitCode === 'number' ? error.exitCode : 1;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The errno name of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return isRecord(error) && typeof error.code === 'string' ? error.code : undefined;
}
