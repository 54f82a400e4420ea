import type { Span } from './secret-patterns.ts';
import { endOf, isSlug, lookOf, valueAt } from './secret-values.ts';

// Some programs and functions take a secret at a known place, and give it no name.

/** For each program, what stands just before the secret. */
const PROGRAMS: Record<string, RegExp> = {
  'mysql mysqldump mysqladmin mariadb 7z': / -p(?=\S)/,
  sshpass: /^(?: -\w+)*? -p ?/,
  'login mongo mongosh mongodump mongorestore twine': / -p ?(?=[^\s-])(?!\d{1,5}\b)(?<!-p(?=[a-z]{2,8}\b))/,
  'sqlcmd bcp zip unzip mosquitto_pub mosquitto_sub ipmitool': / -P /,
  'ldapsearch ldapadd ldapmodify ldapwhoami': / -w /,
  'redis-cli': / (?:-a|AUTH|auth) /,
  curl: / (?:-u|--user)[ =]["']?[^\s:"']{1,100}:/,
  'smbclient rpcclient': / -U ?["']?[^\s%"']{1,100}%/,
  htpasswd: /^ -\w*b\w*(?: \S+){1,2} (?=\S+$)/,
  rabbitmqctl: /^ (?:add_user|change_password) \S+ /,
  vault: /^ login (?![-\w]+=\w|-)/,
};
const BY_PROGRAM = new Map(
  Object.entries(PROGRAMS).flatMap(([names, lead]) => names.split(' ').map((name) => [name, lead] as const)),
);
const PROGRAM = new RegExp(String.raw`\b(?:${[...BY_PROGRAM.keys()].join('|')})(?= )`, 'g');
const COMMAND = /(?:\\\n|(?! (?:\||&&|;) |; )[^\n`]){1,300}/y;

/** `echo x | docker login --password-stdin`, and the like. */
const PIPED =
  /\b(?:echo|printf) (?:-n )?["']?(?:\w+:)?([^\s"']{6,200})["']? \| [^\n|]{0,120}?(?:-stdin|--with-token|chpasswd|sudo -S|secret)/dg;

/** A function that logs in or signs takes it after the user or the message, and one that connects after the host too. */
const CALL =
  /(?:(connect(?:ion)?)|log_?in|sign_?in|auth(?:enticate)?|credentials?|jwt\.(?:sign|verify|encode|decode)|hmac)(?: ?[=:] ?)?\(((?:[^\n()"']|"[^"\n]{0,200}"|'[^'\n]{0,200}'){1,100})/gi;

export function findPositionalSecrets(text: string): Span[] {
  return [
    ...(text.search(PROGRAM) === -1 ? [] : inCommands(text)),
    ...(text.includes(' | ') ? inPipes(text) : []),
    ...(text.includes('(') ? inCalls(text) : []),
  ];
}

function* inCommands(text: string): Generator<Span> {
  for (const { 0: program, index } of text.matchAll(PROGRAM)) {
    const from = index + program.length;
    COMMAND.lastIndex = from;
    const lead = BY_PROGRAM.get(program)?.exec(COMMAND.exec(text)?.[0] ?? '');
    const value = lead ? valueAt(text, from + lead.index + lead[0].length) : undefined;
    if (value && lookOf(value.text) !== 'inert' && (program !== 'vault' || lookOf(value.text) !== 'words'))
      yield [value.start, endOf(text, value)];
  }
}

function* inPipes(text: string): Generator<Span> {
  for (const { 1: value = '', indices } of text.matchAll(PIPED)) {
    if (indices?.[1] && lookOf(value) !== 'inert') yield indices[1];
  }
}

function* inCalls(text: string): Generator<Span> {
  for (const { 0: call, 1: connects, 2: list = '', index } of text.matchAll(CALL)) {
    const parts = list.split(',');
    const place = connects ? 2 : 1;
    const [, lead, value = ''] = /^(\s*["'])([^"']{8,})["']\s*$/.exec(parts[place] ?? '') ?? [];
    const look = lookOf(value);
    if (lead === undefined || !(look === 'random' || (look === 'chosen' && !isSlug(value)))) continue;
    const start = index + call.length - list.length + parts.slice(0, place).join(',').length + 1 + lead.length;
    yield [start, start + value.length];
  }
}
