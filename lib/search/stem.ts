import { stemOf } from '../base/tokens.ts';

// A question asks "what did we choose", and the answer says "we chose". No suffix rule joins those. Forms that are
// common words of their own, such as "bit", "left" and "saw", are not listed.
const IRREGULAR = `become became,begin began begun,break broke broken,bring brought,build built,buy bought,catch caught,
child children,choose chose chosen,come came,draw drew drawn,drive drove driven,eat ate eaten,fall fell fallen,feel felt,
find found,fly flew flown,forget forgot forgotten,freeze froze frozen,get got gotten,give gave given,go went gone goes,
grow grew grown,hang hung,hear heard,hide hid hidden,hold held,index indices,keep kept,know knew known,lose lost,make made,
mean meant,meet met,overwrite overwrote overwritten,pay paid,person people,rebuild rebuilt,rerun reran,
rewrite rewrote rewritten,run ran,say said,see seen,sell sold,send sent,show shown,sleep slept,speak spoke spoken,
spend spent,stand stood,stick stuck,take took taken,teach taught,tell told,think thought,throw threw thrown,
understand understood,undo undid undone,win won,write wrote written`;

const BASES = new Map(
  IRREGULAR.split(',').flatMap((entry) => {
    const [base = '', ...forms] = entry.trim().split(' ');
    return forms.map((form) => [form, base]);
  }),
);

/** What all forms of a folded word have in common. */
export function searchStem(word: string): string {
  return stemOf(BASES.get(word) ?? word);
}
