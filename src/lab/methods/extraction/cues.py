"""The tags, words and thresholds that our extractor goes by. None belongs to one site.

The model weighs everything above "Not learnt", so rebuild it after a change there.
"""

import re

from lab.pages.page import INVISIBLE

SKIPPED = frozenset(
    [*INVISIBLE, "select", "textarea", "button", "video", "audio", "object", "noembed", "noframes"]
) | {"-comment", "title", "link", "meta", "input", "source", "rt", "rp"}
# Any other tag ends a block, so custom elements need no list.
INLINE = frozenset(
    "a abbr acronym b bdi bdo big cite code del dfn em font i img ins kbd label mark nobr o:p "  # noqa: SIM905
    "picture q ruby s samp small span strike strong sub sup time tt u var wbr".split()
)
HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)

# What a tag, class, id or role hints at. A word of four letters or more also matches as a prefix.
HINTS = {
    "body": "article entry story content main text txt body rich markdown prose detail zoom editor",
    "post": "post message msg cooked",
    "thread": "forum bbs topic thread question answer floor",
    "comment": "comment reply replies discuss pinglun cmt",
    "menu": "nav navbar navigation menu breadcrumb crumb pagination pager toolbar toc",
    "header": "header head banner masthead top title headline",
    "footer": "footer foot ft bottom copyright contentinfo disclaimer legal statement",
    "aside": "aside side widget rail right complementary",
    "related": "relate relation",
    "teaser": "recommend recirc popular hot rank more teaser excerpt trending latest next",
    "advert": "ad ads adv advert promo sponsor newsletter subscri signup app download",
    "action": "share social action tool btn button vote like react control tag tags",
    "byline": "author user meta info date time byline source profile avatar stats name bio",
    "signature": "signature sig",
    "dialog": "form login modal dialog popup cookie consent search dropdown tooltip alert notice",
    "caption": "figure figcaption caption credit photo image img pic gallery video player",
    "quote": "blockquote quote pre code",
    "hidden": "hidden hide sr",
    "paragraph": "p",
    "heading": "h2 h3 h4 h5 h6",
    "h1": "h1",
    "item": "li dd dt",
    "cell": "td th",
}
CLUTTER = ["menu", "footer", "aside", "related", "teaser", "advert", "dialog", "hidden"]
# Hints that also count on a block's own box
OWN = ["body", "byline", "caption", "quote", "paragraph", "heading", "item", "cell"]
# What shares of a box's text are measured
PARTS = [
    "notice",
    "label",
    "date",
    "article's comment",
    "in card",
    "in dated post",
    "in body",
    "in caption",
]
PARTS += ["in paragraph", "in cell", "in item", "in footer", "in byline"]
# What means one thing in an article and another in a thread
BY_KIND = ["in dated post", "in card", "style 1 blocks", "style 2 blocks", "soon after headline"]
CANDIDATE = 0.005  # a container holds at least this share of the first guess
NAMING = frozenset(["id", "role", "itemprop", "style", "hidden"])
MAX_CLASSES = 4  # later ones are nearly all for looks
NAME_WORD = re.compile(r"[A-Z]?[a-z]+")
# Utility classes describe looks, not meaning.
UTILITY = tuple("text- overflow- top- bottom- right- justify- align- has- no- is- with-".split())  # noqa: SIM905
DATE = re.compile(r"\d(?::\d\d|\d{3}[-/年.]\d| ?(?:小时|分钟|天|个月|年)前| \w+ ago|, 20\d\d)")

# How a forum names itself, and the labels on its posts
SITE_METAS = ["og:site_name", "application-name", "generator"]
FORUM = re.compile(
    "(?i)forum|bbs|thread|question|discu[sz]|discourse|communit|论坛|論壇|社区|问答|贴吧"
)
FORUM_WORDS = frozenset(
    "引用 楼主 樓主 只看该作者 发帖 帖子 主题 积分 Quote Posts Posts: Joined Joined: Topics "  # noqa: SIM905
    "Threads Forum Forums Members Member Answers Replies".split()
)

# Marks counted in a block's text.
STOPS = "。！？.!?؟۔।…"
NOTICE = re.compile(
    "版权|版權|免责|免責|声明：|聲明：|转载|轉載|ICP|不代表本|仅代表作者|举报|登录|扫码|二维码|©"
    "|Copyright| [Rr]ights [Rr]eserved| cookies|Privacy|Sign (?:up|in)|Log ?in| log ?in"
)
LABEL = re.compile(  # of the lines that frame an article
    "来源[：:]|來源[：:]|作者[：:]|编辑[：:]|編輯[：:]|责编|点击[：:数次]|浏览[：:量次]"
    "|字号|打印|关闭|分享到|[上下]一[篇条页]|当前位置|首页|返回"
)
WIDE = 2.5  # a Chinese character says about as much as this many letters

_SITE = (
    "网|網|网站|網站|门户|论坛|論壇|社区|博客|频道|在线|信息港|日报|晚报|大学|学院|政府|公司|首页"
)
SITE_NAME = re.compile(rf"[^，：？！ ]{{0,18}}(?:{_SITE})|[\w.]+\.(?:com|cn|net|org)")
# A bare hyphen may be the headline's own ("中-美"), unless a site's name is beside it.
TITLE_BREAK = re.compile(
    r"\s*(?:[|｜]+|_(?![a-z])|--+|\s[-–—·»]+\s"
    rf"|[-–—]+(?=[^-–—_|，]{{1,18}}(?:{_SITE})(?:$|[-_| ])))\s*"
)
BADGE = re.compile(r"\s*(?:\[[^]]{1,12}]|[¶#])")  # after a heading: "[编辑]"
MAX_TITLE = 300
H1, HEADING = 3.5, 2.5  # how much more a character of the title counts in these

# Not learnt. Sizes are in letters, by WIDE.
DISCLAIMER = re.compile(  # by its label, or by a site speaking of itself in legal terms
    r"\W?(?:(?:免责|免責|版权|版權|特别|平台)[声聲]明[】\]：: ]|Disclaimer:)"
    r"|(?=.{0,40}(?:本站|本网|本網|本平台|本文))"
    r"(?=.{0,200}(?:仅代表作者|不代表本|立场无关|[如若].{0,12}(?:侵权|版权问题)|不得转载))"
)
ALL_LINK = 0.9  # shares of a block's text
MAINLY_LINK = 0.4
HEADLINE = re.compile(r"(?!.*(?:\d:\d\d|\d-\d|来源|作者|[>|]))[^。]{3,59}[^。.，,：:]")

FURNITURE = ["menu", "footer", "dialog", "advert"]
MIN_LINK = 16  # shorter links are navigation
SEARCH = re.compile(r"搜索结果|搜尋結果|检索结果|[Ss]earch [Rr]esults")
HUB_LINKS = 5  # fewer make no list
HUB_TEXT = 600  # a hub tells less than this,
HUB_RATIO = 10  # and lists this many times more
SURE = 0.9  # and has no sentence that is body with this probability
CAPTION = 80  # the most that a picture page tells for each picture
MIN_PICTURE = 200  # pixels a side
ORNAMENT = re.compile(r"logo|icon|avatar|banner|qr|btn|emoji|smil|\.gif|\.svg", re.IGNORECASE)
PICTURE_FILE = re.compile(r"\.(?:jpe?g|png|webp)\b", re.IGNORECASE)

RELATED = re.compile(
    r"\W{0,2}(?:(?:相关|相關|延伸|扩展|推荐)(?:阅读|閱讀|新闻|新聞|文章|链接|报道|内容|推荐|资讯|帖子)"
    r"|(?:Related(?: \w+)?|See also|Read more|Further reading)(?::|$))",
    re.IGNORECASE,
)
OTHER_LIST = re.compile(
    r"\W{0,2}(?:热门|热点|排行|最新|友情链接|Popular|Latest|Most read)\w{0,2}\W?$"
)
PAGE_ADDRESS = re.compile(r"https?:|(?![\w+.-]+:|#).", re.IGNORECASE)

KEYWORD_BREAK = re.compile("[,，、;；|]")
TITLE_WORDS = re.compile(r"([\u3400-\u9fff]+)|([^\W\d\u3400-\u9fff]{4,})")
STOP_WORDS = frozenset(
    "about after been from have into more that their this what when will with your".split()  # noqa: SIM905
)
NOUN_TAGS = ("n", "vn", "an", "j", "l", "s", "z", "x")  # the dictionary files some nouns oddly
MAX_KEYWORDS = 10
SENTENCE_END = re.compile(r"[。！？][”’」]?|[.!?](?= )")
MAX_ABSTRACT = 200  # characters
