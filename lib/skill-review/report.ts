import { modelName } from '../model/ask.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import type { Advice } from './advise.ts';
import { type Analysis, analyse, type ReviewMode } from './analyse.ts';
import { isShownWhole, makeAnalyst, showSkill } from './analyst.ts';
import { diffOf, type Improvement, keptImprovement, writeImprovement } from './improve.ts';
import { isJudged, type SkillVerdict } from './judge.ts';
import { type Counts, measure } from './measure.ts';
import type { SkillSearch } from './sessions.ts';
import type { Skill } from './skill.ts';
import type { Target } from './target.ts';

export interface ReviewRequest {
  mode: ReviewMode;
  maxSessions: number;
  force?: boolean;
  dryRun?: boolean;
}

export interface ReviewListener {
  warn(message: string): void;
  /** `''` once there is no more. */
  progress(text: string): void;
}

export interface SkillReport extends Advice {
  skill: {
    name: string;
    scope: Skill['scope'] | null;
    path: string | null;
    managed: boolean;
    shownWhole: boolean;
    others: Skill[];
  };
  mode: ReviewMode;
  searched: SkillSearch['searched'];
  /** Over every session found, also those past --max-sessions. */
  counts: Counts & { sessions: number };
  sessions: (Counts & { session: string; at: string; verdict: SkillVerdict | null })[];
  /** `planned` is the most calls that a dry run would have made. */
  model: { name: string | null; calls: number; cached: number; planned: number | null; failure: string | null };
  improved: (Improvement & { diff: string }) | null;
}

export async function buildReport(
  project: Project,
  settings: Settings,
  { name, file, others }: Target,
  search: SkillSearch,
  { mode, maxSessions, force = false, dryRun = false }: ReviewRequest,
  { warn, progress }: ReviewListener,
): Promise<SkillReport> {
  const picked = search.sessions.slice(0, maxSessions);
  const [model, analyst, shown] = [modelName(settings), makeAnalyst(project, settings, force), showSkill(name, file?.text)];
  const kept = mode === 'auto-improve' && file && !force ? keptImprovement(project, file) : undefined;
  const needsModel = model !== undefined && !kept && picked.length > 0;

  const onSession = (index: number): unknown => progress(`Judging session ${index + 1} of ${picked.length}`);
  const analysis: Analysis = needsModel && !dryRun ? await analyse(analyst, shown, picked, mode, onSession) : { judged: [] };
  progress('');

  const improvement = kept ?? (file && analysis.edits && writeImprovement(project, file, analysis.edits, warn));
  const unjudged = (): number => picked.filter((session) => !isJudged(analyst, shown, session)).length;
  return {
    skill: {
      name,
      scope: file?.scope ?? null,
      path: file?.path ?? null,
      managed: file?.managed ?? false,
      shownWhole: isShownWhole(file?.text ?? ''),
      others,
    },
    mode,
    searched: search.searched,
    counts: { sessions: search.sessions.length, ...measure(search.sessions.flatMap(({ uses }) => uses)) },
    sessions: picked.map(({ id, uses }, index) => ({
      session: id,
      at: uses[0]?.at ?? '',
      ...measure(uses),
      verdict: analysis.judged[index]?.verdict ?? null,
    })),
    model: {
      name: model ?? null,
      ...analyst.tally,
      planned: needsModel && dryRun ? unjudged() + Number(mode !== 'report') : null,
      failure: analysis.failure?.message ?? null,
    },
    ...analysis.advice,
    improved: file && improvement ? { ...improvement, diff: diffOf(project, file, improvement) } : null,
  };
}
