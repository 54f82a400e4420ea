import { readState, writeState } from '../base/files.ts';
import { DAY } from '../base/units.ts';
import type { Project } from '../project/project.ts';
import { loadSettings } from '../project/settings.ts';
import type { Settings } from '../project/settings-schema.ts';
import { storePath } from '../project/store.ts';
import { loadCatalog, type SessionEntry } from '../sessions/catalog.ts';
import { hasFlag } from '../sessions/flags.ts';
import { listTrackedSessions } from '../sessions/recorded.ts';
import { type Feedback, feedbackIn, firedIn } from './fired.ts';
import type { Lesson } from './lesson.ts';
import { listLessonFiles } from './store.ts';

export type Maturity = 'candidate' | 'established' | 'proven' | 'deprecated';

export interface Score {
  /** The number of sessions in which it helped, and in which it did harm. */
  helpful: number;
  harmful: number;
  /** Their sum, with harm weighted and old evidence faded. */
  score: number;
  maturity: Maturity;
  lastHelpful: number;
}

export type Scores = Map<string, Score>;

export interface Evidence {
  lesson: string;
  /** The session or, for a rating given outside one, the day. */
  occasion: string;
  verdict: Feedback['verdict'];
  at: number;
  byUser: boolean;
}

export const NO_SCORE: Score = { helpful: 0, harmful: 0, score: 0, maturity: 'candidate', lastHelpful: 0 };

export type Scoring = Pick<Settings, 'scores.halfLifeDays' | 'scores.harmWeight'>;

/** Half a step below two and five fresh helps, and two fresh harms of the usual weight, so that a day's fading changes nothing. */
const [ESTABLISHED, PROVEN, DEPRECATED] = [1.5, 4.5, -6];

export const ratingsFile = (project: Project): string => storePath(project, 'ratings.json');

export function loadScores(project: Project): Scores {
  const catalog = loadCatalog(project);
  const origins = new Map(catalog.map(({ id, origin }) => [id, origin]));
  const ratings = readRatings(project).map((rating) => ({
    ...rating,
    occasion: origins.get(rating.occasion) ?? rating.occasion,
  }));
  return scoreEvidence([...trustedEvidence(project, catalog), ...ratings], Date.now(), loadSettings(project));
}

/** A session that a teammate shared, or that came with the repository, says nothing about the user's own lessons. */
function trustedEvidence(project: Project, catalog: SessionEntry[]): Evidence[] {
  const own = new Set(listLessonFiles(project).flatMap(({ id, scope }) => (scope === 'team' ? [] : id)));
  let tracked: Set<string> | undefined;
  const hasArrived = ({ id, path, teammates }: SessionEntry): boolean => {
    tracked ??= listTrackedSessions(project);
    return teammates === true || (tracked.has(path) && !hasFlag(project, 'published', id));
  };
  return catalog.flatMap((entry) => evidenceIn(entry).filter(({ lesson }) => !own.has(lesson) || !hasArrived(entry)));
}

/** Evidence counts once for each session: the user's word stands, and otherwise harm outweighs help. */
export function scoreEvidence(evidence: Evidence[], now: number, scoring: Scoring): Scores {
  const [halfLife, harm] = [scoring['scores.halfLifeDays'] * DAY, scoring['scores.harmWeight']];
  const rank = ({ byUser, verdict }: Evidence): number => 2 * Number(byUser) + Number(verdict === 'harmful');
  const counted = new Map(
    evidence.toSorted((a, b) => rank(a) - rank(b)).map((item) => [`${item.lesson} ${item.occasion}`, item]),
  );
  const scores: Scores = new Map();
  for (const { lesson, verdict, at } of counted.values()) {
    const score = scores.get(lesson) ?? { ...NO_SCORE };
    score[verdict]++;
    score.score += (verdict === 'helpful' ? 1 : -harm) * 0.5 ** (Math.max(0, now - at) / halfLife);
    if (verdict === 'helpful') score.lastHelpful = Math.max(score.lastHelpful, Math.min(at, now));
    scores.set(lesson, score);
  }
  for (const score of scores.values()) score.maturity = maturityOf(score.score);
  return scores;
}

/** A deprecated team lesson is only ranked lower: taking it away from everybody needs a person's decision. */
export function recallWeight({ id, scope }: Lesson, scores: Scores): number {
  const { score, maturity } = scores.get(id) ?? NO_SCORE;
  if (maturity === 'deprecated') return scope === 'team' ? 0.5 : 0;
  return 1 + 0.1 * Math.max(-4, Math.min(5, score));
}

/** A later rating on the same occasion replaces the earlier one. */
export function addRating(project: Project, rating: Omit<Evidence, 'at' | 'byUser'>): void {
  const others = readRatings(project).filter(({ lesson, occasion }) => lesson !== rating.lesson || occasion !== rating.occasion);
  writeState(ratingsFile(project), [...others, { ...rating, at: Date.now(), byUser: true }]);
}

export function readRatings(project: Project): Evidence[] {
  const ratings = readState<Evidence[]>(ratingsFile(project));
  return Array.isArray(ratings) ? ratings : [];
}

function evidenceIn({ fields, origin, ended }: SessionEntry): Evidence[] {
  const guards = firedIn(fields).flatMap(({ lesson, outcome }) =>
    // That the agent got round a guard says nothing of the lesson.
    outcome && outcome !== 'evaded' ? ({ lesson, verdict: outcome === 'obeyed' ? 'helpful' : 'harmful' } as const) : [],
  );
  return [...guards, ...feedbackIn(fields)].map(({ lesson, verdict }) => ({
    lesson,
    verdict,
    occasion: origin,
    at: Date.parse(ended) || 0,
    byUser: false,
  }));
}

function maturityOf(score: number): Maturity {
  if (score <= DEPRECATED) return 'deprecated';
  return score >= PROVEN ? 'proven' : score >= ESTABLISHED ? 'established' : 'candidate';
}

/** As it is shown. */
export const roundScore = (score: Score): Score => ({ ...score, score: Number(score.score.toFixed(2)) });
