// The grammar's words. Each row gives the phrases, parted by commas, that play one part in a rule. The longest phrase that fits wins,
// and contractions have been written out. To teach the grammar a wording, add it to its row.

export const PHRASES = {
  // Forbidding what follows. After `mustNot` a subject may stand: "code in core/ must not".
  never:
    'never, do not, stop, quit, avoid, stay away from, keep away from, steer clear of, refrain from, under no circumstances, ' +
    'do not want you to, never want to see, do not want to see, do not want, rather you did not, let us not, no longer, nobody should, ' +
    'no one should, nobody, not allowed to, are not allowed to, is not allowed to, not permitted to, are not to, it is forbidden to, ban, forbid, ' +
    'only ci may, only ci should, only ci can, only ci is allowed to, only i, only humans may, only maintainers may, only a human may, only the maintainers may',
  mustNot: 'must not, must never, should not, should never, may not, may never, shall not, must avoid, should avoid',
  no: 'no, no more, zero',
  handsOff: 'hands off, keep your hands off, stay out of, keep out of',
  rather: 'not, instead of, rather than, in place of, over',
  // Forbidding what came before.
  banned:
    'banned, forbidden, prohibited, disallowed, not allowed, never allowed, not permitted, never permitted, off limits, off-limits, ' +
    'not acceptable, never acceptable, never ok, not ok, never okay, not okay, a no-go, out of bounds, off the table, has no place, ' +
    'have no place, not welcome, not to be used, not to be run, reserved for ci, for ci only, ci only, ci-only, for humans only, my job',
  readOnly:
    'read-only, read only, readonly, frozen, immutable, untouchable, not to be edited, not to be touched, not to be modified',
  alone: 'alone, untouched, as is, as it is, as they are',
  toMe: 'to me, to us, to ci, to a human, to the user, to the maintainers, to a maintainer',
  elsewhere: 'nowhere else, anywhere else, elsewhere, no other file, any other file',
  // After "don't", these forbid nothing.
  harmless:
    'forget, forgetting, skip, skipping, omit, neglect, fail, hesitate, worry, confuse, assume, expect, trust, bother, mind, know, think, ' +
    'panic, be afraid, be surprised, be alarmed, have to, need to, replace, mix, mistake, understand, see, care, ask for',

  // Asking for something.
  must:
    'must, always, should, has to, have to, need, needs, needs to, require, requires, required, mandatory, make sure, be sure, ensure, ' +
    'remember to, do not forget, do not forget to, never forget, never forget to, keep forgetting, never skip, do not skip, checklist, ' +
    'verify, confirm, gets, comes with, come with, calls for, means',
  only: 'only, exclusively',
  askMe:
    'ask, ask me, ask first, ask me first, ask the user, asking, asking me, asking first, asked, check with me, checking with me, check in, ' +
    'confirm with me, permission, approval, confirmation, my ok, my okay, my go-ahead, my say-so, go-ahead, consent, told, instructed, ' +
    'requested, i ask, i say, i tell you, i approve, i confirm, i request, user asks, user says, user requests, user approves, telling me',
  softly:
    'prefer, preferably, ideally, try to, try not to, where possible, when possible, if possible, whenever possible, generally, usually, normally, favor, favour',
  optional:
    'optional, optionally, consider, can, could, may, might, feel free, no need, sometimes, probably, maybe, whether, unnecessary, not necessary, not required, not needed, ' +
    'do not just, never just, do not only, do not always',
  fine: 'fine, ok, okay, allowed, permitted, acceptable, safe',

  // Acts.
  run: 'run, running, rerun, re-run, re-running, rerunning, execute, executing, executed, invoke, invoking, launch, launching, start, starting, do, doing',
  use: 'use, using, used, reach for, reaching for, call, calling, called, rely on, resort to, fall back to, go through, stick to, stick with, switch to',
  add:
    'add, adding, added, put, putting, leave, leaving, left, write, writing, written, include, including, insert, inserting, introduce, ' +
    'introducing, appear, contain, have, pass, passing, passed, set, setting, append, mention, sprinkle, sprinkling, ship, carry, hardcode, hard-code',
  edit:
    'edit, editing, edited, edits, modify, modifying, modified, modifications, touch, touching, touched, touches, change, changing, changed, ' +
    'changes, hand-edit, hand-editing, hand-edited, hand edit, hand-write, alter, altered, overwrite, rewrite, tweak, patch, mess with, ' +
    'write to, write into, work on, working on, work in, working in, work under, make changes, making changes, make any changes, making any changes, making code changes',
  update:
    'update, updating, updated, updates, bump, bumping, bumped, mirror, mirrored, reflect, reflected, document, documented, sync, synced, ' +
    'adjust, entry, note, record, do the same, follow, matching, corresponding, regenerate, regenerated, refresh, rebuild',
  create: 'create, creating, created, new, generate',
  remove: 'delete, deleting, deleted, remove, removing, removed',
  read: 'read, reading, open, opening, view, look at, look into, consult, review, skim, print, check, go over, access',
  imports: 'import, imports, importing, imported, depend on, depends on',
  belongs: 'belong, belongs, go, goes, live, lives, kept, stored, placed, place, store',
  keep: 'keep, keeping, stay, stays',
  inSync: 'in sync, in step, in lockstep, together, up to date, up-to-date, aligned, consistent, hand in hand',
  passes: 'passes, green, succeeds, succeed, clean, cleanly, successfully, successful, works, exits 0',
  // A third person's acts describe, and ask nothing.
  describes:
    'runs, calls, executes, uses, does, did, will, would, happens, triggers, fails, breaks, takes, builds, handles, automatically',
  be: 'is, are, be, being, been, was, were, get, remain, remains',

  // Time and condition.
  before: 'before, prior to, ahead of, in front of',
  first: 'first, beforehand, up front',
  after: 'after, following, once',
  next: 'then, afterwards, afterward, and then, followed by',
  when: 'when, whenever, if, any time, anytime, every time, each time, as soon as',
  unless: 'unless, until, till, without',
  except: 'except, except for, other than, apart from, outside, outside of, but, besides, exception, exceptions, aside from',
  // Anywhere in a rule, these make an exception that no guard can tell, or take the rule back.
  exempt:
    'exempt, exempted, only exception, one exception, exception is, exceptions are, does not apply, do not apply, no longer applies, old rule, ' +
    'if you must, if you have to, if you need it, if you need to use, if you do use, if unavoidable, last resort, at least not, though, skip for, skip it for, skip this for',
  // Before a rule or in brackets, these confine it to a part of the work.
  setting:
    'frontend, front-end, backend, back-end, macos, mac, windows, linux, subagent, subagents, hotfix, hotfixes, staging, ' +
    'releasing, release process, release checklist, release steps',
  // Under such a heading, an item may be the mistake or its cure.
  mistakes: 'anti-pattern, anti-patterns, antipattern, antipatterns, mistakes, pitfalls, bad, wrong, deprecated, vs, versus',
  otherwise: 'otherwise, while, during, as long as, provided, depending',
  because: 'because, since, so, as, which, given that',

  // Small words.
  in: 'in, inside, under, within, into, on, onto, to, from, against, at, across, throughout, beneath, below',
  for: 'for, per',
  with: 'with, via, through, by, behind, prefixed with',
  each: 'each, every, any, all',
  and: 'and, &, plus, as well as',
  or: 'or, nor',
  it: 'it, them, these, those, there, this, that, this file, that file, these files, those files, this folder, that folder, this directory, that directory',
  example: 'e.g, eg, like, such as, for example, for instance, i.e, ie',
  whole: 'whole, full, entire, complete',
  throughout: 'repo-wide, project-wide',
  existing: 'existing, applied, merged, old, released, shipped',

  // Forms.
  branch: 'branch, branches, branch name, branch names',
  message:
    'commit message, commit messages, commit subject, commit subjects, commit title, commit titles, subject line, subject lines, commit summary',
  title: 'pr title, pr titles, pull request title, pull request titles',
  starts: 'prefix, prefixes, prefixed, start with, starts with, starting with, begin with, begins with, beginning with',
  named: 'name, names, named, format, formatted, form, pattern, look like, looks like, match',
  references: 'reference, references, referencing, end with, ends with',
  atMost:
    'at most, max, maximum, up to, no more than, no longer than, or less, or fewer, limit, exceed, longer than, shorter than, less than, fewer than',
  characters: 'characters, chars, character',

  // These say what sort of thing stands beside them, and are left out. After an act they are its object: "never commit generated files".
  noun:
    'file, files, folder, folders, directory, directories, dir, line, lines, comment, comments, statement, statements, trailer, trailers, ' +
    'keyword, type, types, function, method, macro, module, package, library, directive, directives, annotation, annotations, attribute, ' +
    'decorator, rule, rules, script, contents, generated, auto-generated',

  // These change nothing, except where senses.ts says so.
  filler:
    'a, an, the, my, our, your, its, their, of, you, we, i, please, pls, just, also, too, ever, again, anymore, any more, directly, direct, straight, ' +
    'manually, manual, by hand, yourself, on your own, here, locally, anywhere, everywhere, at all, anything, something, really, simply, actually, ' +
    'strictly, absolutely, explicitly, explicit, even, bare, plain, raw, stray, leftover, system-wide, system, global, ' +
    'command, commands, flag, flags, option, options, behind you, lying around, around, instead, anyway, thanks, ' +
    'agent, agents, claude, ai, the assistant, note that, important, reminder, critical, warning, remember, also note, without exception, ' +
    'from now on, going forward, in future, in the future, in general, in short, for the record, for the last time, to be clear, for security, ' +
    'for safety, for me, for anything, for any reason, in any case, on any account, under any circumstances, no matter what, no exceptions, period, ' +
    'on my machine, on this machine, from a laptop, from laptops, from your machine, with it, along with it, as well, accordingly, to match',
} as const;

export type Tag = keyof typeof PHRASES;

/** "In this repo" limits nothing. */
export const EVERYWHERE = /^(?:\w*repo\w*|projects?|codebase|base|workspace|team|session|sessions|terminal|shell)$/;

/** In "the migrations in `db/`", these are the folder's files and no part of them. */
export const FILE_NOUNS =
  'migrations migration snapshots fixtures bindings stubs artifacts output assets sources client clients schemas workflows configs dependencies'.split(
    ' ',
  );

/** "Never use `x` to debug" leaves `x` no other use. "Never use `x` to fetch data" does, so any other purpose limits a ban. */
export const MOTIVES = {
  code: 'debug debugging log logging output silence suppress hide bypass cast'.split(' '),
  command: 'dependency dependencies deps packages'.split(' '),
};

/** These can ask for a change or a reading. Forbidden, as in "never follow `a`", they rule out neither. */
export const LOOSE_VERBS = 'follow document record note mirror reflect regenerate refresh rebuild review check consult'.split(
  ' ',
);

/** Contractions and turns of speech, written out before the words are looked up. */
export const REWRITES: [RegExp, string][] = [
  // "No, use `a`" answers, and forbids nothing.
  [/^\s*no(?:pe)?,/i, ''],
  // "Can you stop using `a`?" is no question.
  [/\b(?:can|could|would|will) you ([^.?]*)\?/gi, '$1.'],
  [/\bcan['’]?t\b|\bcannot\b/gi, 'can not'],
  // This heading stands over both kinds.
  [/\bdo['’]?s ?(?:and|&|\/) ?don['’]?t['’]?s\b:?/gi, ''],
  [/\bdon['’]?ts\b/gi, 'do not'],
  [/\bwon['’]t\b/gi, 'will not'],
  [/\b(do|does|did|should|must|is|are|would|has|have)n['’]?t\b/gi, '$1 not'],
  [/\blet['’]s\b/gi, 'let us'],
  [/\b(you|we|they)['’]re\b/gi, '$1 are'],
  [/\b(it|that|there|what)['’]s\b/gi, '$1 is'],
  [/\b(i|you|we)['’](?:ve|d|ll)\b/gi, '$1'],
];
