/** The hooks find a project by its POSIX path, so under Git Bash they would run and never find one. */
export function unsupportedPlatform(): { problem: string; remedy: string } | undefined {
  if (process.platform !== 'win32') return undefined;
  return { problem: 'Windows is not supported outside WSL.', remedy: 'Install and run your agent and clawlike inside WSL.' };
}
