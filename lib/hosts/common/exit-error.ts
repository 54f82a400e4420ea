/** A failed command as Claude Code words it, which is the form in which lessons know errors. */
export const exitError = (code: unknown, output: string): string => `Exit code ${code}\n${output}`;
