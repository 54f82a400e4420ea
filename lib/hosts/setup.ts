import type { HostFiles } from '../context/host-files.ts';
import type { Project } from '../project/project.ts';
import type { Skill } from '../skill-review/skill.ts';
import type { Checked, Finding } from '../upkeep/doctor/finding.ts';

/** How switching the plugin on or off in a host went. */
export interface Wiring {
  state: 'done' | 'already' | 'no-claude' | 'failed';
  /** What is left for the user to run. */
  commands: string[];
  error?: string;
}

export interface WiringCheck extends Checked {
  /** The copy of the package whose hooks the host would run. */
  copy?: string;
}

/** A copy of the runtime inside the repository, for machines on which nothing is installed. */
export interface Vendoring {
  /** From the project's root. */
  folder: string;
  isIn(root: string): boolean;
  /** This very process runs from such a copy. */
  isRunning(): boolean;
  /** All that is to be committed with it. */
  paths(root: string): string[];
  add(root: string): void;
  remove(root: string): void;
}

/** Something on the disk that `uninstall` leaves. */
export interface Trace {
  path: string;
  holds: string;
  /** The command that removes it, where deleting the path is not the way. */
  remove?: string;
}

/** What commands need of Claude Code. It stands apart from `Host`, so that none of it is in a hook's bundle. */
export interface Setup {
  /** Whether the client is installed. */
  detect(): boolean;
  /** Its settings name the plugin, or the runtime is vendored. */
  isChosen(project: Project): boolean;
  install(root: string): Promise<Wiring>;
  uninstall(root: string): Promise<Wiring>;
  vendoring: Vendoring;
  /** They are meant to be committed, and serve a teammate who has not installed the plugin. */
  hintFiles(root: string): WiredFile[];
  /** Lets the agent run the commands that only read, without asking. */
  readPermission(project: Project): WiredFile;
  /** What the host keeps of the plugin once it is switched off here. */
  traces(project: Project): Trace[];
  checkWiring(project: Project): Promise<WiringCheck>;
  /** Fires a real hook of that copy. */
  checkHook(project: Project, copy: string | undefined): Promise<Checked>;
  files: HostFiles;
  skills(project: Project): Skill[];
}

/** clawlike's part of a file that a host reads. */
export interface WiredFile {
  path: string;
  state(): 'absent' | 'outdated' | 'current';
  /** Throws if `add` would fail, or would overwrite something of the user's. */
  check(): void;
  /** What to do, if it is saved in a way that the client cannot read. */
  flaw?(): string | undefined;
  /** For a file that the user shares, the names of its parts. Those from before `add` are what `remove` leaves, even empty. */
  frame?(): string[];
  add(): void;
  remove(frame?: string[]): void;
}

/** What commands need of any other host, which is wired through files. `top` is the top of the worktree. */
export interface AgentSetup {
  title: string;
  /** Whether the client is installed. */
  detect(): boolean;
  /** They are meant to be committed. */
  files(top: string): WiredFile[];
  /** In the user's own settings for the host. */
  personalFiles?(top: string): WiredFile[];
  /** What only the user can do, if anything, before the hooks run. */
  trustStep?: string;
  /** Whatever in the client would keep the hooks from running for a session in `folder`. */
  checkClient?(folder: string, top: string): Finding[] | Promise<Finding[]>;
}
