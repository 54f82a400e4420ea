import { type Commands, runProgram } from './run.ts';

export const COMMANDS: Commands = {
  'Everyday:': {
    init: () => import('./setup/init.ts'),
    status: () => import('./setup/status.ts'),
    remember: () => import('./teach/remember.ts'),
    enforce: () => import('./teach/enforce.ts'),
    review: () => import('./teach/review.ts'),
    mute: () => import('./teach/mute.ts'),
    publish: () => import('./teach/publish.ts'),
    search: () => import('./look-up/search.ts'),
  },
  'Set up:': {
    uninstall: () => import('./setup/uninstall.ts'),
    config: () => import('./setup/config.ts'),
    doctor: () => import('./setup/doctor.ts'),
    mcp: () => import('./setup/mcp.ts'),
    completion: () => import('./setup/completion.ts'),
  },
  'Teach:': {
    accept: () => import('./teach/accept.ts'),
    reject: () => import('./teach/reject.ts'),
    edit: () => import('./teach/edit.ts'),
    forget: () => import('./teach/forget.ts'),
    unmute: () => import('./teach/unmute.ts'),
    rate: () => import('./teach/rate.ts'),
  },
  'Learn:': {
    learn: () => import('./learn/learn.ts'),
    skill: () => import('./learn/skill.ts'),
    import: () => import('./learn/import.ts'),
    export: () => import('./learn/export.ts'),
  },
  'Look up:': {
    show: () => import('./look-up/show.ts'),
    recap: () => import('./look-up/recap.ts'),
    recall: () => import('./look-up/recall.ts'),
    check: () => import('./look-up/check.ts'),
    lessons: () => import('./look-up/lessons.ts'),
  },
  'Audit:': {
    log: () => import('./audit/log.ts'),
    why: () => import('./audit/why.ts'),
    backtest: () => import('./audit/backtest.ts'),
    stats: () => import('./audit/stats.ts'),
  },
  'Upkeep:': {
    sync: () => import('./upkeep/sync.ts'),
    clean: () => import('./upkeep/clean.ts'),
    purge: () => import('./upkeep/purge.ts'),
    redact: () => import('./upkeep/redact.ts'),
  },
};

export const main = (): Promise<void> => runProgram(COMMANDS);
