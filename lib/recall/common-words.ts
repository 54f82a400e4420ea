// Words that turn up in talk about any code. A store of a few lessons cannot tell that they are common, so recall is told.
export const COMMON_WORDS = `
able accept access across action active actual actually add added additional address adjust again against agent ago ahead allow almost
alone along already alternative always amount another answer anymore anything anyway api app appear apply approach area argument around
array ask assume attempt automatic automatically available avoid away back background bad base based basic become begin behavior
behaviour behind below best better between big bit block body both bottom branch break bring broken bug build built call came cannot
care case catch cause certain chance change character check choice choose class clean clear cli client close code column come command
comment commit common compare complete component condition config configuration confirm consider consistent contain content context
continue copy correct count couple course cover create current currently custom cut data date day deal debug decide default define
delete depend describe description design detail detect develop dev did didn diff different direct directly directory disable doc document
documentation does doesn don done double down drop due during each earlier early easy edit effect either else empty enable end enough
ensure enter entire entry env environment error even event ever every everything exact exactly example except exist existing exit expect
explain export extra fact fail failed failure fall false far fast feature feedback feel fetch few field figure file fill final finally find
fine finish first fit fix flag flow folder follow following force form format forward found free fresh full fully func function further
future gave general generate get git give given go goes going gone good got great group guess half hand handle handler happen hard head
help helper here hide high hit hold home hook hour however id idea ignore immediately implement implementation import important improve
include index info information initial inline input inside install instead interesting internal isn issue item itself job json keep kept
key kind know known large last late later latest lead least leave left length less let level life light like likely limit line link
list little live load local log logic long longer look loop lost lot low made main major make manage manual many map mark match matter
max may maybe mean merge message method middle might mind minute miss missing mode model modify moment month more most move much multiple
must name near necessary need never new next nice no none normal not note nothing notice now null number object off often ok okay old once
one only open operation option order original other otherwise out output outside over own package page parameter parent parse part pass past
path pattern people per perhaps person phase pick piece place plan please plus point possible pr prefer present pretty prevent previous print
probably problem process produce program project prompt proper properly provide public pull push put question quick quickly quite random
range rather raw reach read ready real really reason receive recent record reduce ref refer reference related release relevant remain
remember remove rename repeat replace repo report repository request require reset resolve response rest result return review right root
rule run safe said same save say script search second section see seem seen select send sense sent separate server service session set
setting setup several share short show side similar simple simply since single size skip slow small solution solve something sometimes soon
sort sound source space special specific split src stage standard start state status stay step still stop store string structure stuff
style success suggest summary support sure switch system table take talk target task team tell temp term test text thank thanks thing think
third though thought three through time today together told took tool top total touch track tree tried trigger true try turn twice two type
under understand unit unless until up update upon use used useful user usual usually valid value variable various verify version via view
wait want warn warning wasn watch way week well went whether whole within without won word work working worth wouldn write written wrong
yeah year yes yet`;
