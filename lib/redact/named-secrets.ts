import type { Name } from './secret-names.ts';
import type { Span } from './secret-patterns.ts';
import { echoes, endOf, isSlug, type Look, lookOf } from './secret-values.ts';
import { type Candidate, candidatesFor, isInPassing } from './value-places.ts';

// The more a name promises and the closer a value is tied to it, the less that value needs to look like a secret.

export function findNamedSecrets(text: string, names: Name[]): Span[] {
  const spans: Span[] = [];
  let done = 0;
  for (const name of names) {
    for (const value of name.end > done && !isInPassing(text, name) ? candidatesFor(text, name) : []) {
      if (!isSecret(text, name, value)) continue;
      done = endOf(text, value);
      spans.push([value.start, done]);
      break;
    }
  }
  return spans;
}

function isSecret(text: string, name: Name, value: Candidate): boolean {
  if (value.text.length < (value.tie === 'said' ? 6 : 3)) return false;
  if (value.tie === 'said' && /^[a-z]{0,14}$/.test(value.text)) return name.kind === 'password' && / is ["']$/.test(value.gap);
  if (isSyntax(text, name, value)) return false;
  const look = lookOf(value.text);
  if (isAnotherMatter(text, value, look)) return false;
  if (look === 'random') return isRandomSecret(name, value);
  if (look === 'inert' || name.kind === 'hint') return false;
  return look === 'chosen' ? isChosenSecret(text, name, value) : isWordSecret(text, name, value);
}

/** An option, another field's name, or code. */
function isSyntax(text: string, { kind, text: name }: Name, { text: value, end, quoted, gap, tie }: Candidate): boolean {
  const after = text.slice(end, end + 4);
  if (/[\n,]/.test(gap) && /^["'`]?[ \t]*[:=]/.test(after)) return true;
  if (quoted) return false;
  if (after.startsWith('...') || (gap.endsWith(' ') && /^--?[a-z][a-z-]*(?:=|$)/.test(value))) return true;
  // A usage line has `--token=TOKEN`.
  if (tie === 'variable') return /^[A-Z_]+$/.test(value) && echoes(value, name);
  if (tie === 'said' && /^[\w.-]+=[^=]/.test(value)) return true;
  const isCall = /^[&*@!]?[A-Za-z_][\w.:]*(?:!?\(|[[<])/.test(value);
  const isProperty = /^[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)+!?$/.test(value) && !/[A-Za-z\d]{24}/.test(value);
  return (
    isCall ||
    isProperty ||
    (/[(){}[\]<>|,]/.test(value) && !(kind === 'password' && tie === 'assigned' && /^(?:\n|$)/.test(after)))
  );
}

/** What follows a line that merely ends in a name, or an aside in a sentence, is not that name's value. */
function isAnotherMatter(text: string, { text: value, end, quoted, gap }: Candidate, look: Look): boolean {
  const lineEnd = gap.indexOf('\n');
  if (lineEnd === -1) return !quoted && look !== 'random' && /[,(]/.test(gap);
  const isAlone = quoted || /^(?:[\n<]|$)/.test(text.charAt(end));
  const isAnnounced = /[:=>("']|\bis\b/.test(gap.slice(0, lineEnd)) || /value/i.test(gap);
  if (look !== 'random') return !(isAnnounced && isAlone);
  return !isAnnounced && (!isAlone || /^[\da-f]{40}$/.test(value));
}

function isRandomSecret({ kind, isLast, text: name }: Name, { text: value, tie }: Candidate): boolean {
  if (kind !== 'hint') return tie !== 'said' || kind === 'password' || value.length >= 9;
  // A bare `key` also labels hashes, ids and the entries of caches.
  const isLabel = /^[\da-f]{40}$|[:.]/.test(value) || isSlug(value);
  return value.length >= (isLast && name.endsWith('_KEY') ? 10 : 16) && !(/^keys?$/i.test(name) && isLabel);
}

function isChosenSecret(
  text: string,
  { kind, isLast, text: name }: Name,
  { text: value, end, quoted, gap, tie }: Candidate,
): boolean {
  if (tie === 'variable') return kind !== 'token' || !isSlug(value);
  const isInList = !quoted && /[,;)]/.test(text.charAt(end));
  const isVariable = !quoted && /^[A-Za-z_]\w*$/.test(value) && echoes(value, name);
  if (isVariable && (isInList || (/^ (?:to|[!=]{1,3}) $/.test(gap) && /^[a-z]+\d$/.test(value)) || /^[a-z]+[A-Z_]/.test(value)))
    return false;
  if (tie === 'assigned') return kind !== 'token' || !(isSlug(value) || isInList || /^test[A-Z_]/i.test(value));
  if (isSlug(value) || !(isLast || name === name.toUpperCase())) return false;
  return kind === 'password' || (kind === 'secret' && value.length >= 12);
}

function isWordSecret(text: string, name: Name, value: Candidate): boolean {
  const { kind } = name;
  if (value.tie === 'said' || (kind !== 'password' && /^\d{1,5}$/.test(value.text))) return false;
  if (value.tie === 'variable') return kind !== 'token' || !(isSlug(value.text) || /s$/i.test(name.text));
  if (!name.isLast || (kind === 'token' && (!/secret$/i.test(name.text) || isSlug(value.text)))) return false;
  if (echoes(value.text, name.text) || /^[A-Z\d]+(?:_[A-Z\d]+)+$/.test(value.text)) return false;
  // A sentence or a translation is for the user to read.
  if (value.quoted) return !/^\p{Lu}\S* |\P{ASCII}|[:.?]\s*$/u.test(value.text);
  return kind === 'password' && isSetting(text, name, value);
}

/** `password: hunter` on a line of its own, or with a tight `=` outside a call. Elsewhere a bare word is a variable. */
function isSetting(text: string, name: Name, { text: value, end, gap }: Candidate): boolean {
  const before = text.slice(Math.max(0, name.start - 40), name.start);
  if (gap === '=') return !/[(,]\s*$/.test(before) && !/[,)]/.test(text.charAt(end));
  const isAlone = /(?:^|\n)[\s"'*-]*$/.test(before) && /^(?:\n|$)/.test(text.charAt(end));
  const isType = /^[A-Z][a-z]+[A-Z]/.test(value);
  return isAlone && !/^(?:self|this)\./.test(name.text) && (gap.includes(':') ? !isType : /^[a-z\d-]+$/.test(value));
}
