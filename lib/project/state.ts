// Everything that clawlike stores, beside the memory's own markdown. A path is made only for a name that is listed here, and
// `clean`, `purge`, `doctor` and the table in docs/architecture.md go by this list. Hooks take only its types.

export interface StateKind {
  /** The folder of lib/ that writes it, or `bash` for the scripts. */
  owner: string;
  holds: string;
  /** It can hold what a person said or wrote. */
  words?: true;
  /** It is a folder with an entry for each session, named by its id and this suffix. */
  perSession?: string;
  /** When it is deleted, or the session's entry in it: as `clean` or `purge` removes a session, or only by `purge`. */
  goes?: 'with-session' | 'on-purge';
}

const ofSession = (owner: string, holds: string, perSession: string = ''): StateKind => ({
  owner,
  holds,
  perSession,
  goes: 'with-session',
});
const flag = (holds: string, goes?: 'on-purge'): StateKind => ({ owner: 'sessions', holds, perSession: '', goes });
const ofLessons = (owner: string, holds: string): StateKind => ({ owner, holds, words: true, goes: 'on-purge' });

/** A name also stands for the files that add a dot and more to it, such as `log.jsonl.1`. */
export const STATE = {
  /** The clone's store: `.git/clawlike/`, or outside git `.clawlike/local/`. */
  store: {
    '.gitignore': { owner: 'project', holds: 'keeps the store out of git, should the folder become a repository' },
    owner: { owner: 'project', holds: "outside git, the name of its record in the user's settings" },
    arrived: { owner: 'project', holds: 'outside git, state that came with the folder and is not used', words: true },
    'config.json': { owner: 'project', holds: "the clone's settings" },
    off: { owner: 'project', holds: 'the switch that `uninstall` leaves' },
    'off-untold': { owner: 'project', holds: 'that an agent ran `uninstall`, until the user is told' },
    wired: { owner: 'memory', holds: "the keys that an agent's settings had before `init`, which `uninstall` leaves" },
    locks: { owner: 'project', holds: 'the locks' },
    notices: { owner: 'project', holds: 'lines that wait to be shown to the user', words: true },
    told: { owner: 'project', holds: 'the notices that are given only once' },
    'log.jsonl': { owner: 'project', holds: 'the log, while the cache cannot be written', words: true, goes: 'on-purge' },
    lessons: { owner: 'lessons', holds: 'personal lessons, candidates and rejections', words: true },
    places: {
      owner: 'project',
      holds: 'each folder that has a memory: its mode, what was announced, and its context for older branches',
      words: true,
    },
    enforce: { owner: 'transfer', holds: 'what a model made of each rule, and which guards were passed over', words: true },
    due: { owner: 'lessons', holds: "which of the journal's commits a worktree's branch has yet to get", words: true },
    proposed: { owner: 'lessons', holds: 'the ids of candidates that have a pending line', words: true },
    carried: {
      owner: 'lessons',
      holds: 'from 0.1, until the journal has them: copies of lessons for other worktrees',
      words: true,
    },
    owed: { owner: 'lessons', holds: 'from 0.1, until the journal has them: commits that were waiting', words: true },
    'known-lessons': { owner: 'lessons', holds: 'from 0.1, until the next announcement: ids that needed none', words: true },
    'replaced-globals.json': {
      owner: 'lessons',
      holds: 'which global lessons the user has replaced here, and by which',
      words: true,
    },
    'ratings.json': { owner: 'lessons', holds: "the user's ratings" },
    injected: ofSession('lessons', 'what hooks gave the model', '.jsonl'),
    shown: ofSession('recall', "what a session's context holds already"),
    mutes: { owner: 'recall', holds: 'the lessons that are muted, and for how long', words: true },
    'mute-counts.json': { owner: 'memory', holds: 'how often each lesson has been muted', words: true },
    staging: { owner: 'git', holds: 'copies of the index while a commit is made' },
    'packed.json': { owner: 'git', holds: 'how far the side refs are packed' },
    'remote-branches': { owner: 'git', holds: 'branches that the remote was seen to have' },
    usage: { owner: 'model', holds: 'a line for each model call' },
    sessions: { owner: 'sessions', holds: 'sessions whose file is tracked', words: true, perSession: '.md', goes: 'on-purge' },
    shared: flag('it goes to the remote', 'on-purge'),
    unshared: flag('it began before sharing, so only `sync --all` shares it', 'on-purge'),
    unpublished: flag('it has changed since it was committed on the branch', 'on-purge'),
    published: flag('it has been committed on some branch', 'on-purge'),
    copied: flag('the fingerprint of its last copy in the worktree, to tell that from an edit', 'on-purge'),
    home: flag("its project's folder, where that lies below the top of the repository"),
    purged: flag('it must never come back; the blobs that are to be erased'),
    cleaned: flag('its file was pruned, and is not restored'),
    unheard: { owner: 'recording', holds: 'memory was off in it, and up to where', perSession: '' },
    open: ofSession('recording', 'sessions that have started and not ended', '.json'),
    'share.json': { owner: 'sharing', holds: "the clone's name, and its last push and fetch" },
    'share-wanted': { owner: 'sharing', holds: 'another exchange is due' },
    imported: { owner: 'sharing', holds: "which of the teammates' sessions have files" },
    backoff: { owner: 'sharing', holds: 'pauses after a failed push or fetch' },
    requests: {
      ...ofSession('learning', 'the small things that the person asked for, in case they recur', '.json'),
      words: true,
    },
    marks: ofSession('learning', 'how far learning has got', '.json'),
    'to-raise': { owner: 'learning', holds: 'the ids of candidates that a Stop may raise' },
    raised: { owner: 'learning', holds: 'the ids of candidates that have been raised' },
    ledger: { owner: 'learning', holds: 'the revision of each transcript that was learned from', perSession: '' },
    'offered-notes.json': {
      owner: 'transfer',
      holds: "a fingerprint of each note of the host's own memory that `learn` has offered",
    },
    'learn-horizon': { owner: 'learning', holds: 'how far back `learn` looks' },
    replaced: { owner: 'upkeep', holds: 'the blobs that `redact` has still to erase' },
    jobs: { owner: 'worker', holds: 'the queue' },
    skills: { owner: 'skill-review', holds: "earlier and improved texts of the user's skills", words: true },
    noted: { owner: 'envelope', holds: 'a mark that tells this clone from another at the same path' },
  },
  /** `${XDG_CACHE_HOME:-~/.cache}/clawlike-code/projects/PATH/@/`. Deleting it loses no memory. */
  cache: {
    'log.jsonl': { owner: 'project', holds: 'the log', words: true, goes: 'on-purge' },
    told: ofSession('bash', 'sessions that were told of a missing Node', '.session'),
    lessons: ofLessons('lessons', 'the parsed lessons'),
    overlay: ofLessons('lessons', 'what the default branch and the journal lay over the checkout'),
    borrowed: { owner: 'context', holds: "when an older branch's copy of the context was checked" },
    stale: { owner: 'lessons', holds: 'what has become of cited files' },
    'lesson-index': ofLessons('recall', 'the compiled lessons'),
    prefilter: ofLessons('recall', 'the literals of the guards, for the shell'),
    weights: { owner: 'recall', holds: "the scores' effect on recall" },
    'envelope-session': ofLessons('envelope', 'the envelope, and its parts for bash'),
    'envelope-subagent': ofLessons('envelope', 'the same for a subagent'),
    building: { owner: 'bash', holds: 'the lock of the slot that renders the envelope again' },
    recap: { owner: 'envelope', holds: 'recent summaries', words: true, goes: 'with-session' },
    windows: ofSession('envelope', 'the size of the context window'),
    'look-again': ofSession('envelope', 'when to look at the context next'),
    deferred: { ...ofSession('events', "context that waits for a call's result"), words: true },
    catalog: { owner: 'sessions', holds: 'what is known of each session', words: true, goes: 'with-session' },
    progress: {
      ...ofSession('recording', 'which files a session has read and changed, and which checks it has passed'),
      words: true,
    },
    cursors: { ...ofSession('recording', 'where reading the transcript stopped'), words: true },
    untracked: ofSession('recording', 'that git does not track its file'),
    search: { owner: 'search', holds: 'the search index, from which a removed session is taken out', words: true },
    glances: ofSession('events', 'how far the last Stop has looked'),
    'skill-verdicts': { ...ofSession('skill-review', "a model's verdicts"), words: true },
    'skill-advice': { owner: 'skill-review', holds: "a model's advice", words: true, goes: 'with-session' },
  },
  /** `${XDG_CACHE_HOME:-~/.cache}/clawlike-code/`, for all repositories. */
  'user cache': {
    projects: { owner: 'project', holds: 'the cache of each project', words: true },
    calls: { owner: 'model', holds: "each day's count of model calls" },
    backoff: { owner: 'model', holds: 'pauses after a failed call' },
    empty: { owner: 'model', holds: 'the folder in which Claude Code is called' },
    clients: { owner: 'model', holds: 'a folder for each call of another client, while it lasts', words: true },
    cursor: { ...ofSession('hosts', "the times and redacted errors that Cursor's transcripts lack"), words: true },
    'claude.json': { owner: 'model', holds: 'where Claude Code ran from, if it is not on PATH' },
    dist: { owner: 'bash', holds: 'the bundles of a read-only package' },
    code: { owner: 'start', holds: "V8's code for vendored bundles" },
  },
  /** `${XDG_CONFIG_HOME:-~/.config}/clawlike-code/`. */
  'user settings': {
    'config.json': { owner: 'project', holds: "the user's settings" },
    '.env': { owner: 'project', holds: 'keys and variables, written by the user' },
    bin: { owner: 'hosts', holds: "a link to the command, for other agents' hooks, if it is not on PATH" },
    folders: { owner: 'project', holds: "each store outside git that is the user's own, and the settings chosen there" },
    lessons: { owner: 'lessons', holds: 'global lessons', words: true },
  },
  /** Under `refs/clawlike/`. */
  refs: {
    sessions: { owner: 'git', holds: 'every session of this clone', words: true },
    lessons: { owner: 'lessons', holds: 'the journal', words: true },
    shared: { owner: 'git', holds: 'the sessions that may be pushed', words: true },
    peers: { owner: 'sharing', holds: "the teammates' shared sessions", words: true },
  },
} satisfies Record<string, Record<string, StateKind>>;

export type StoreName = keyof typeof STATE.store;
type CacheKind = keyof typeof STATE.cache;
export type CacheName = CacheKind | `${CacheKind}${'.' | '/'}${string}`;
