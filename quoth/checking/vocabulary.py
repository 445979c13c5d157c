"""The words by which a sentence denies, hedges or insists: in English, German and Chinese."""

from quoth.checking.tokens import pattern

NEGATION = pattern(
    r"not(?!_only|_just) \w+n't cannot never no(?!\.) without neither nicht(?!_nur)"
    " kein(?:e[mnrs]?)? nie niemals ohne weder",
    "不(?![同但仅过如断少到足管论久]) 没有? 无[法需须] 未(?!来)能? 并非 勿",
)
# Words by which a sentence can deny something without a negation.
DENIAL = pattern(
    r"not \w+n't cannot never no non\w* nothing nobody without neither nor only"
    r" un(?!der|i[tqovx])\w+ im(?:poss|mut)\w+"
    r" in(?:[cv]o[mn]\w+|valid\w*|depend\w+|definite\w*|suff\w+|access\w+) \w+less dis\w+ off"
    r" lack\w* fail\w* prevent\w* avoid\w* stop\w* block\w* refus\w+ reject\w* forbid\w*"
    r" prohibit\w* ignor\w+ skip\w* omit\w* exclud\w+ except instead rather optional\w* remov\w+"
    r" suppress\w* free false zero 0 miss\w+ los[et]\w* rarely seldom few too until absen\w+"
    r" den[iy]\w+ differ\w+ same alone leav\w+ keep\w* remain\w* still regardless error end\w*"
    r" away abolish\w+ eliminat\w+ other_than outside apart_from nicht\w* kein\w* nie\w* ohne"
    r" weder nur statt außer \w+los(?:e\w?)? \w+frei\w* verhinder\w+ fehl\w+ pas sans aucun\w*"
    " jamais sin nunca não sem не нет без",
    "[不没无非勿别否免禁拒缺仅只失停止] 未(?!来) ない ません 않 없 忽略 关闭 可选 省略 取消",
)
# Words that leave no exception, and so need the source to leave none.
SWEEPING = pattern(
    "always never invariably universally guarantee[sd]? certainly definitely undoubtedly"
    " inevitably prove[sdn] impossible must (?<!at_)(?<!almost_)(?<!nearly_)(?<!not_)all(?!_but)"
    " (?<!almost_)(?<!nearly_)every(?:one|thing|where|body)? completely entirely totally"
    " absolutely solely exclusively any_circumstances without_exception immer stets niemals"
    r" garantier\w+ nachweislich zweifellos sämtliche\w? (?<!fast_)(?<!nicht_)(?<!vor_)alle[nrs]?"
    " vollständig",
    "总是 永远 始终 从不 绝不 (?<!不)一定(?![的程]) 必[定然须] 肯定 保证 绝对"
    " 所有 全部 一律 任何 完全 唯一",
)
# Words by which a source leaves no exception.
UNIVERSAL = pattern(
    r"always never any\w* each every\w* all whole entire\w* complete\w* full\w* total\w* must"
    r" need\w* necessar\w+ requir\w+ ha(?:ve|s)_to only guarantee\w* ensur\w+ whenever no not"
    r" cannot altogether immer stets nie\w* alle\w? jede\w? sämtlich\w* ganz\w* gesamt\w* voll\w*"
    " muss müssen nur",
    "总 永 始终 从不 (?<!不)一定(?![的程]) 必 (?<![当果若])需 保证 确保"
    " 绝对 所有 全 都 每 任何 各 唯一 只 仅 整个",
)
# The sweeping words that bear on a whole sentence, not on one noun.
EMPHATIC = pattern(
    r"always invariably universally certainly definitely undoubtedly inevitably guarantee\w*"
    " prove[sdn] completely entirely totally absolutely solely exclusively altogether fully"
    r" whenever any_circumstances without_exception immer stets garantier\w+ nachweislich"
    " zweifellos",
    "总是 永远 始终 (?<!不)一定(?![的程]) 必[定然] 肯定 保证 绝对 完全 一律",
)
# Words by which a claim limits itself without a hedge.
QUALIFIED = pattern(
    "default if when unless would about such_as including one_of",
    "默认 如果 若 时 可",
)
RANKING = pattern(
    r"\w{3,}est best worst most least only more less than first last",
    "最 更 比 首",
)
CAUSE = pattern(
    r"because so therefore thus hence due_to thanks_to caus\w+ le(?:ads?|d)_to weil deshalb daher",
    "因为 由于 所以 因此 导致",
)
_DOUBTING = (
    "(?-i:may) might possibly perhaps probably sometimes occasionally reportedly allegedly"
    r" some(?!_\d) likely suggests? vielleicht möglicherweise vermutlich wahrscheinlich angeblich"
    " manchmal einige[nr]? manche[nr]?",
    "(?<!不)可能 也许 或许 有时 一些 有些 某些 (?<![大个一的])部分 不一定 据说 据称",
)
_SOFTENING = (
    "can could usually typically normally generally often commonly frequently mostly mainly"
    " chiefly largely primarily most many several few a_number_of almost nearly partly certain"
    r" should recommend\w* tends? seems? appears? potential\w* risk\w* rare\w* unless except kann"
    r" können könnten? soll\w* meist\w* oft häufig viele[nr]? teilweise",
    "大部分 通常 一般 往往 经常 多数 主要 许多 很多 几乎 建议 推荐 可以 多见 少数 除非",
)
DOUBT = pattern(*_DOUBTING)
HEDGE = pattern(*map(" ".join, zip(_DOUBTING, _SOFTENING, strict=True)))
OPENER = pattern(
    "he she his her after before since during despite although however also later both", "[他她]"
)
