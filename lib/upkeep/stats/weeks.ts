import { localDate } from '../../base/dates.ts';

const BARS = '▁▂▃▄▅▆▇█';

/** The Monday of a time's week, in the user's time zone. */
export function weekOf(time: number): string {
  const day = new Date(time);
  return localDate(day.setDate(day.getDate() - ((day.getDay() + 6) % 7)));
}

/** Every week from one time to another, but no more than the last `most`. */
export function weeksBetween(from: number, to: number, most: number): string[] {
  const [first, weeks]: [string, string[]] = [weekOf(from), []];
  for (const day = new Date(to); weeks.length < most && weekOf(day.getTime()) >= first; day.setDate(day.getDate() - 7))
    weeks.unshift(weekOf(day.getTime()));
  return weeks;
}

/** Bars from zero, and a dot for nothing at all. */
export function sparkline(values: number[]): string {
  const most = Math.max(...values);
  return values.map((value) => (value > 0 ? BARS[Math.ceil((value / most) * BARS.length) - 1] : '·')).join('');
}
