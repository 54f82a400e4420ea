/** A `fault` keeps something from working as it was meant to. A `warning` may be intended, or may pass. */
export type Level = 'fault' | 'warning';

export interface Finding {
  level: Level;
  problem: string;
  remedy: string;
  fix?: Fix;
}

/** Only what is safe, and loses nothing. */
export interface Fix {
  /** In the imperative, such as "restore 2 session files". */
  does: string;
  run: () => unknown;
}

export interface Checked {
  /** What was looked at. */
  detail: string;
  findings: Finding[];
  skipped?: boolean;
}

export const fault = (problem: string, remedy: string, fix?: Fix): Finding => ({ level: 'fault', problem, remedy, fix });
export const warning = (problem: string, remedy: string, fix?: Fix): Finding => ({ level: 'warning', problem, remedy, fix });

/** The findings whose conditions hold. */
export const found = (...findings: (Finding | false | undefined | null | '')[]): Finding[] =>
  findings.filter((finding): finding is Finding => Boolean(finding));
