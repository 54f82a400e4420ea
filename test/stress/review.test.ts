import { test } from 'node:test';
import { commitAll, stepper, TEAM, workplace, writeLesson } from '../support/review.ts';

test('10,000 lessons can be walked, searched and changed', async (t) => {
  const { sandbox, review } = await workplace(t);
  for (let index = 0; index < 10_000; index++)
    writeLesson(sandbox, TEAM, `rule-${String(index).padStart(5, '0')}`, `Never deploy service${index} before its checks pass.`);
  commitAll(sandbox);
  const step = stepper(await review());

  await step('G', /10000\/10000[\s\S]*❯ active +Never deploy service9999 /);
  await step('/ service7777 Enter Space', /❯ disabled +Never deploy service7777[\s\S]*Committed as/);
});
