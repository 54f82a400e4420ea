import { usageError } from './errors.ts';
import { clip, oneLine } from './text.ts';
import { DAY, HOUR } from './units.ts';

// Days, weeks and months are those of the user's time zone, as in git. Weeks start on Monday.

/** From `start` to `end` inclusive, in milliseconds. A moment has both the same. */
export interface Period {
  start: number;
  end: number;
}

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const WEEKDAYS = 'monday tuesday wednesday thursday friday saturday sunday'.split(' ');
const NUMBERS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const UNITS: [RegExp, number][] = [
  [/^(s|secs?|seconds?)$/, 1_000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, HOUR],
  [/^(d|days?)$/, DAY],
  [/^(w|wks?|weeks?)$/, 7 * DAY],
  [/^(mo|months?)$/, 30 * DAY],
  [/^(y|yrs?|years?)$/, 365 * DAY],
];

/** The first or the last millisecond of what `text` names, for `--since` and `--until`. */
export function parseWhen(text: string, edge: 'start' | 'end', now: number = Date.now()): number {
  const period = periodOf(text, now);
  if (period) return period[edge];
  throw usageError(
    `"${clip(oneLine(text), 60)}" is not a date. Write 2026-03-14, 2026-03-14T09:30Z, 24h, 30d, yesterday, "last week" or March.`,
  );
}

/** The period that the whole of `text` names. Without a year, it is the latest one that has begun. */
export function periodOf(text: string, now: number): Period | undefined {
  const phrase = text.toLowerCase().replaceAll(',', ' ').replace(/\s+/g, ' ').trim();
  const period =
    isoPeriod(phrase) ?? relativePeriod(phrase, now) ?? namedPeriod(phrase, now) ?? momentAgo(withoutVagueness(phrase), now);
  return period && !Number.isNaN(new Date(period.start).getTime()) ? period : undefined;
}

/** The milliseconds of `90m`, `1.5 hours` or `1h30m`. */
export function parseDuration(text: string): number | undefined {
  const phrase = text.trim().toLowerCase();
  const parts = [...phrase.matchAll(/(\d+(?:\.\d+)?) ?([a-z]+) ?/gy)];
  const lengths = parts.map(([, amount, unit = '']) => Number(amount) * Number(UNITS.find(([names]) => names.test(unit))?.[1]));
  const total = lengths.reduce((sum, length) => sum + length, 0);
  return phrase !== '' && parts.map(([part]) => part).join('') === phrase && !Number.isNaN(total) ? total : undefined;
}

/** `2026-03-14`, in the user's time zone. */
export function localDate(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

function isoPeriod(phrase: string): Period | undefined {
  const match = /^([12]\d{3})(?:[-/](\d\d?)(?:[-/](\d\d?)(?:[t ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(z|[+-]\d\d:?\d\d)?)?)?)?$/.exec(
    phrase,
  );
  if (!match) return undefined;
  const [, year = '', month, day, time, zone = ''] = match;
  if (month === undefined) return months(Number(year), 0, 12);
  const period = calendar(Number(year), Number(month) - 1, day === undefined ? undefined : Number(day));
  if (!period || time === undefined) return period;
  return moment(Date.parse(`${year}-${month.padStart(2, '0')}-${day?.padStart(2, '0')}T${time}${zone.toUpperCase()}`));
}

function relativePeriod(phrase: string, now: number): Period | undefined {
  const today = new Date(now);
  const [year, month, day] = [today.getFullYear(), today.getMonth(), today.getDate()];
  const weekday = (today.getDay() + 6) % 7;
  const [, which, name = ''] = /^(?:(this|last) )?(\w+)$/.exec(phrase) ?? [];
  const back = which === 'last' ? 1 : 0;
  if (phrase === 'now') return moment(now);
  if (phrase === 'today' || phrase === 'this morning') return days(year, month, day, 1);
  if (phrase === 'yesterday' || phrase === 'last night') return days(year, month, day - 1, 1);
  if (WEEKDAYS.includes(name)) return days(year, month, day - ((weekday - WEEKDAYS.indexOf(name) + 7) % 7 || 7 * back), 1);
  if (which === undefined) return undefined;
  if (name === 'week') return days(year, month, day - weekday - 7 * back, 7);
  if (name === 'weekend') return days(year, month, day - weekday + (back || weekday < 5 ? -2 : 5), 2);
  if (name === 'month') return months(year, month - back, 1);
  if (name === 'year') return months(year - back, 0, 12);
  const named = monthNumber(name);
  return named === -1 ? undefined : months(named > month - back ? year - 1 : year, named, 1);
}

function namedPeriod(phrase: string, now: number): Period | undefined {
  const match = /^(?:(\d\d?)(?:st|nd|rd|th)? (?:of )?)?([a-z]+)\.?(?: (\d\d?)(?:st|nd|rd|th)?)?(?: (?:of )?([12]\d{3}))?$/.exec(
    phrase,
  );
  const [, before, name = '', after, year] = match ?? [];
  const month = monthNumber(name);
  if (month === -1 || (before && after)) return undefined;
  const day = (before ?? after) === undefined ? undefined : Number(before ?? after);
  if (year) return calendar(Number(year), month, day);
  const thisYear = new Date(now).getFullYear();
  const period = calendar(thisYear, month, day);
  return period && period.start <= now ? period : calendar(thisYear - 1, month, day);
}

function momentAgo(phrase: string, now: number): Period | undefined {
  const [, last, digits, word, unit = ''] =
    /^(?:(?:the )?(last|past) )?(?:(\d+(?:\.\d+)?)[ .]?|([a-z]+) )?([a-z]+)(?:[ .]ago)?$/.exec(phrase) ?? [];
  const spelled = word === 'a' || word === 'an' || (last && !word) ? 1 : NUMBERS.indexOf(word ?? '');
  const amount = digits === undefined ? spelled : Number(digits);
  const length = UNITS.find(([names]) => names.test(unit))?.[1];
  if (length === undefined || amount < 0) return undefined;
  const start = Math.round(now - amount * length);
  return { start, end: last ? now : start };
}

function withoutVagueness(phrase: string): string {
  return phrase.replace(/\b(?:a )?couple(?: of)? /, 'two ').replace(/\b(?:(?:a )?few|several) /, 'three ');
}

function monthNumber(name: string): number {
  return MONTHS.findIndex((month) => month === name || month.slice(0, 3) === name || (name === 'sept' && month === 'september'));
}

/** A month or one of its days, unless there is no such date: `Date` would roll 30 February over into March. */
function calendar(year: number, month: number, day: number | undefined): Period | undefined {
  if (new Date(year, month, day ?? 1).getMonth() !== month) return undefined;
  return day === undefined ? months(year, month, 1) : days(year, month, day, 1);
}

function days(year: number, month: number, day: number, length: number): Period {
  return { start: new Date(year, month, day).getTime(), end: new Date(year, month, day + length).getTime() - 1 };
}

function months(year: number, month: number, length: number): Period {
  return { start: new Date(year, month).getTime(), end: new Date(year, month + length).getTime() - 1 };
}

function moment(time: number): Period {
  return { start: time, end: time };
}
