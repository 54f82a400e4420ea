import { tryGit } from './git.ts';

/** A path as a commit left it. */
export interface Version {
  commit: string;
  seconds: number;
  /** `undefined` where the commit deleted it. */
  blob: string | undefined;
  /** It is neither a symlink nor a submodule. */
  isFile: boolean;
}

/** The history of some paths on the current branch. */
export interface PathHistory {
  /** What `git log FROM -- PATH` lists, newest first. `from` is one of this history's commits, or else HEAD. */
  versionsOf(path: string, from?: string): Version[];
  /** Whether any commit had a file in this folder. */
  hadFolder(path: string): boolean;
}

interface Node {
  place: number;
  parents: string[];
  /** The paths that differ from any parent's. */
  changes: Map<string, Version>;
}

/** One git process, however many paths there are. */
export async function readPathHistory(top: string, paths: string[]): Promise<PathHistory> {
  const nodes = await readNodes(top, paths);
  const [tip] = nodes.keys();
  const blobAt = (path: string, commit: string): string | undefined => {
    let node = nodes.get(commit);
    while (node && !node.changes.has(path)) node = nodes.get(node.parents[0] ?? '');
    return node?.changes.get(path)?.blob;
  };
  const placeOf = ({ commit }: Version): number => nodes.get(commit)?.place ?? 0;
  let changed: string[] | undefined;
  return {
    versionsOf(path, from = tip) {
      const versions: Version[] = [];
      const reached = new Set([from]);
      for (const commit of reached) {
        const { parents = [], changes } = nodes.get(commit ?? '') ?? {};
        const version = changes?.get(path);
        // As in git, a merge that took one side's file has that side's history alone.
        const same = parents.find((parent) => !version || blobAt(path, parent) === version.blob);
        if (version && !same) versions.push(version);
        for (const parent of same ? [same] : parents) reached.add(parent);
      }
      return versions.sort((a, b) => placeOf(a) - placeOf(b));
    },
    hadFolder(path) {
      changed ??= [...new Set([...nodes.values()].flatMap(({ changes }) => [...changes.keys()]))];
      return changed.some((other) => other.startsWith(`${path}/`));
    },
  };
}

/** With `--parents`, each commit names its nearest ancestors that are listed too. With `-m`, a merge is listed for each parent. */
async function readNodes(top: string, paths: string[]): Promise<Map<string, Node>> {
  const raw = ['--root', '--raw', '-m', '-z', '--no-abbrev', '--no-renames', '--no-relative', '--no-follow'];
  const { stdout } = await tryGit(top, ['log', ...raw, '--parents', '--format=%H %ct %P', '--stdin'], {
    input: `HEAD\n--\n${paths.join('\n')}\n`,
  });
  const nodes = new Map<string, Node>();
  const fields = stdout.toString('utf8').split('\0').values();
  let [commit, seconds] = ['', 0];
  for (const field of fields) {
    const [first = '', second = '', ...rest] = field.trim().split(' ');
    if (first.startsWith(':')) {
      const blob = /^0+$/.test(second) ? undefined : rest[1];
      nodes.get(commit)?.changes.set(fields.next().value ?? '', { commit, seconds, blob, isFile: second.startsWith('100') });
    } else if (first !== '' && !nodes.has(first)) {
      [commit, seconds] = [first, Number(second)];
      nodes.set(commit, { place: nodes.size, parents: rest, changes: new Map() });
    }
  }
  return nodes;
}
