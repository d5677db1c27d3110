"""The tags, words and thresholds that our extractor goes by. None belongs to one site.

The model weighs everything above "Not learnt", so rebuild it after a change there.
"""

import re

from lab.pages.page import INVISIBLE_TAGS

SKIPPED = frozenset(
    [
        *INVISIBLE_TAGS,
        "select",
        "textarea",
        "button",
        "video",
        "audio",
        "object",
        "noembed",
        "noframes",
    ]
) - {"noscript"} | {"-comment", "title", "link", "meta", "input", "source", "rt", "rp"}
# Any other tag ends a block, so custom elements need no list.
INLINE = frozenset(
    "a abbr acronym b bdi bdo big cite code del dfn em font i img ins kbd label mark nobr o:p "  # noqa: SIM905
    "picture q ruby s samp small span strike strong sub sup time tt u var wbr".split()
)
BOLD = frozenset(["b", "strong", "big"])
HIDDEN_WORDS = "span[hidden], span[style*=none], font[style*=none]"
HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)

# What a tag, class, id or role hints at. A word of four letters or more also matches as a prefix.
HINTS = {
    "body": "entry story content text txt body rich markdown prose detail zoom editor",
    "post": "post message msg cooked",
    "thread": "forum bbs topic thread question answer floor",
    "comment": "comment reply replies discuss pinglun cmt",
    "menu": "navbar navigation menu breadcrumb crumb pagination pager toolbar toc",
    "header": "header head banner masthead top title headline",
    "footer": "foot ft bottom copyright contentinfo disclaimer legal statement",
    "aside": "aside side widget rail right complementary",
    "related": "relate relation",
    "teaser": "recommend recirc popular hot rank more teaser excerpt trending latest next",
    "advert": "ad ads adv advert promo sponsor newsletter subscri signup app download",
    "action": "share social action tool btn button vote like react control tag tags",
    "byline": "author user meta info date time byline source profile avatar stats name bio",
    "logo": "logo brand sitename",
    "signature": "signature sig sign",
    "dialog": "form login modal dialog popup cookie consent search dropdown tooltip alert notice",
    "caption": "figure figcaption caption credit photo image img pic gallery video player",
    "quote": "blockquote quote pre code",
    "hidden": "hidden hide sr",
    "noscript": "noscript",  # a page drawn by scripts may keep its text here
    "goods": "product price item card grid collection listing result",
    "about": "desc summary overview feature spec faq section hero intro",
    "filter": "filter facet sort cart shipping review rating",
    "paragraph": "p",
    "heading": "h2 h3 h4 h5 h6",
    "h1": "h1",
    "item": "li dd dt",
    "cell": "td th",
    "table": "tbody",
    "main": "main",
    "article": "article",
    "navigation": "nav",
    "foot": "footer",
}
MARKS = ["bold", "picture", "line break", "link first", "link last"]  # seen in or beside a block
# Hints that also count on a block's own box
OWN = ["body", "header", "byline", "caption", "quote", "paragraph", "heading", "h1", "item", "cell"]
# Hints that also count on a box that holds most of the page
WHOLE = ["main", "article", "body", "comment", "hidden"]
# What is also measured of a block's neighbours, of its boxes and of the blocks styled like it
SHARED = [
    "size",
    "link share",
    "ends in a stop",
    "date",
    "of one form",
    "is picture",
    "is link first",
    "price",
]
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

# Types that a page declares of itself, for Open Graph or schema.org
DECLARED_TYPES = {"article": "article|posting", "product": "product", "thread": "discussion|qapage"}

# Words of notices, credits and plugs. Each is two characters, so that they are found as grams.
PLUGS = (
    "版权 版權 免责 免責 声明 聲明 转载 轉載 侵权 本站 本网 本網 仅代 立场 "
    "举报 登录 扫一 扫码 维码 点击 點擊 下载 下載 户端 众号 订阅 责编 任编 分享"
)

# Characters that are counted in a block's text
STOPS = "。！？.!?؟۔।…"
CHARACTERS = {
    "stops": STOPS,
    "commas": ",，、;；",
    "separators": ":：|>»/",
    "digits": "0123456789０１２３４５６７８９",
    "capitals": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "spaces": " ",
    "currency": "$€£¥￥",
}
WIDE = 2.5  # a Chinese character says about as much as this many letters

_SITE = (
    "网|網|网站|網站|门户|论坛|論壇|社区|博客|频道|在线|信息港|首页|日报|晚报|电子报|数字报"
    "|[大中小]学|学院|学校|医院|研究[院所]|政府|办公室|委员会|中心|协会|公司|集团|局|厅"
)
SITE_NAME = re.compile(rf"[^，：？！ ]{{0,18}}(?:{_SITE})|[\w.]+\.(?:com|cn|net|org)")
# A bare hyphen may be the headline's own ("中-美"), unless a long phrase or a name is beside it.
TITLE_BREAK = re.compile(
    r"\s*(?:[|｜]+|_(?![a-z])|--+|::|\s[-–—·»@]+\s"
    r"|(?<=[^\0-\x7f]{5})-(?=[^\0-\x7f]{2,12}(?:$|[-_| ]))"
    rf"|(?<=[网網报])-(?=[^\0-\x7f]{{6}})|[-–—]+(?=[^-–—_|，]{{1,18}}(?:{_SITE})(?:$|[-_| ])))\s*"
)
BADGE = re.compile(r"^\[[^]]{1,12}]\s*|\s*(?:\[[^]]{1,12}]|[¶#])$")  # "[求助]", "[编辑]"
MAX_TITLE = 300
HEADLINE_LINES = 3
CHINESE_BREAK = re.compile(r"(?<=[^\0-\x7f])\n|\n(?=[^\0-\x7f])")  # joins without a space
# Which of a block's measures bear on its being the headline, or holding the page's date
OF_HEADLINE = ["size", "link share", "ends in a stop", "separators", "date", "repeat", "copies"]
OF_HEADLINE += [
    "plugs",
    "digits",
    "place",
    "is header",
    "is bold",
    "is item",
    "is paragraph",
    "under main",
    "under article",
]
OF_HEADLINE += [
    f"in {hint}" for hint in ("header", "menu", "navigation", "footer", "aside", "teaser")
]
OF_HEADLINE += [
    f"in {hint}" for hint in ("hidden", "logo", "byline", "dialog", "comment", "caption")
]
CLUTTER = ["menu", "navigation", "footer", "foot", "aside", "teaser", "advert", "dialog", "hidden"]
OF_DATE = ["byline", "header", "comment", "footer", "aside", "hidden", "card", "dated post"]
DATE_LABELS = {  # the first that fits counts
    "said changed": "(?i)更新|修改|[编編][辑輯]于|最[后後]|成文|生效|updat|modif|edit|review",
    "said published": "(?i)[发發][布佈表稿]|posted|publish",
    "said of the page": "时间|時間|日期",
}
OTHER_DATE = re.compile(r"(?i)(?:[注註][册冊]|加入|登[录錄]|今天是|截[止至]|join|regist)\D{0,6}$")
EVENT = re.compile(".{0,30}地 ?[点點] ?[:：]")  # after a time
DATE_METAS = {"modified": "modif|updat", "published": "pub|creat|release|issued|^(?:dc.)?date$"}
CREDIT_TAGS = "[rel=author], a.source, span.source"
CREDIT_METAS = {"source": ["ContentSource", "source", "mediaid"], "author": ["author"]}
MAX_DATES = 20
NEAR_FIT = 0.03  # a box this much worse in F1 than the best is 1/e as likely to be the container

# Not learnt. Sizes are in letters, by WIDE.
NO_BODY = 0.1  # the probability that some block must reach
DISCLAIMER = re.compile(  # by its label, or by a site speaking of itself in legal terms
    r"\W?(?:(?:免责|免責|版权|版權|特别|平台)[声聲]明[】\]：: ])"
    r"|(?=.{0,40}(?:本站|本网|本網|本平台|本文))"
    r"(?=.{0,200}(?:仅代表作者|不代表本|立场无关|[如若].{0,12}(?:侵权|版权问题)|不得转载))"
)
COPYRIGHT = re.compile("版[权權]所有|©|ICP|[Cc]opyright")
EDITOR = re.compile(r"[(（\[【]? ?(?:责任编辑|責任編輯|责编)[：:] ?[\w ]{0,20}[)）\]】]?$")
ALL_LINK = 0.9  # shares of a block's text
MAINLY_LINK = 0.4
SENTENCE = 50
FRAME = 5  # the blocks above and below the body in which its credits may stand
MANY_PAGES, MANY_SHARE = 4, 1 / 3  # a template is on so many of the pages that have its place

FURNITURE = ["menu", "navigation", "footer", "foot", "dialog", "advert"]
MIN_LINK = 16  # shorter links are navigation
SEARCH = re.compile(r"搜索结果|搜尋結果|检索结果|[Ss]earch [Rr]esults")
HUB_WORDS = {
    "turns pages": r"[下末尾]一?[页頁]|共 ?\d+ ?[页条]|(?m:^Next\b)",
    "turns articles": "[上下]一[篇条個个]",
    "credits": "[来來]源|作者|[发發][布佈表]",
    "more": r"更多|详[情细]|全文|[Mm]ore\b",
}
LONG_BODY = 1000  # with so much that is surely its own, a page is no hub
CAPTION = 80  # the most that a picture page tells for each picture
MIN_PICTURE = 200  # pixels a side
ORNAMENT = re.compile(r"logo|icon|avatar|banner|qr|btn|emoji|smil|\.gif|\.svg", re.IGNORECASE)
FILE = re.compile(
    r"\.(?:pdf|docx?|xlsx?|pptx?|wps|et|ofd|rtf|csv|zip|rar|7z)(?:$|[\s?#&】)）（(])", re.I
)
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
