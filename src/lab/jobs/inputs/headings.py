"""What people call their columns, and how well a heading names one of ours.

A heading is matched by its words, without case, width or punctuation. 微博正文 is the column
`text`, because 正文 is a name for the text and 微博 says only that the text is this row's.
"""

import re
import unicodedata
from functools import lru_cache

from lab.text.normalise import simplified

# How well a heading fits a column. 0 is not at all.
NAMED = 4  # the user chose it
SURE = 3  # it has only the column's own words, as 正文 and post_text have
LIKELY = 2  # it ends in those, after a word that we do not know
POSSIBLE = 1  # it has only the column's fallback words, as 简介 has

_MAX_HEADING_BYTES = 40  # anything longer is someone's text
_REPLY_WORD_WITHIN = 40  # characters of a heading that are looked at for a word for "reply"
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W_]")  # URL, Post, or any one character
_BRACKETED_REMARK = re.compile(r"(?<=\w)\s*[(（].*[)）]\s*$")  # the end of 时间（北京）

# The patterns below are matched against a heading's words, joined without spaces.
_POST = (
    "post|thread|note|article|news|doc|weibo|m?blog|tweet|video|aweme|视频|作品|"
    "帖子?|主帖|主题|文章|新闻|微博|博文|笔记"
)
# Words that say no more than "this row's", as in publish_time.
_OF_THIS_ROW = (
    f"{_POST}|page|网页|pub(lish(ed)?)?|created?|发[布表帖]|创建|"
    "full|完整|total|总|累计|num(ber)?(of)?|的|所属"
)
# Words that say "something else's", as in user_id.
_OF_SOMETHING_ELSE = re.compile(
    "user|author|owner|parent|retweet|repost|forward|crawl|scrape|modif|register|label|categor|"
    "用户|作者|楼主|博主|源|父|转发|爬取|采集|抓取|注册|图片|类别|分类|标签"
)
_LAST = re.compile("最[后新近]|last|latest")
_REPLY = re.compile("comment|reply|评论|回复|回帖")
# What may follow "view" in the name of a count: views, view_count, 浏览总次数.
_COUNT = "s?(count|cnt|num(ber)?|nr|total|总?[次条人个]?数[量目]?|总?量|人次)?"

# For each column, its own words; then fallback words, which it takes only if no heading has those.
WORDS = {
    "id": ("t?id|编号", "序号"),
    "url": ("url|网址|链接|link", ""),
    "html": ("html(content|text|source|code)?|网页|源代?码|页面", ""),
    "title": ("title|标题|headline|题目", "subject"),
    "text": (
        "texta?|body|content|正文|内容|文本",
        "sentence|desc(ription)?|bio|review|comment|reply|message|"
        "句子|简介|描述|文案|详情|评论|评价|回复|留言|微博|博文",
    ),
    "description": ("description|描述|摘要|abstract", ""),
    "keywords": ("keywords?|关键[词字]", ""),
    "anchors": ("anchors|链接文本|锚文本", ""),
    "label": (
        "(label|category|class|类别|分类|标签|类目)(name|名称)?",
        "topic|sentiment|polarity|栏目|话题|类型|情感|倾向|极性|标注",
    ),
    "time": (
        "time(stamp)?|date|时间戳?|日期|published|(created|published|posted)(at|on)",
        "最后更新|最后回复|last(update|reply)|updatedat",
    ),
    "date": ("date|日期", ""),
    "clicks": (f"(click|view|read|hit|点击|浏览|阅读|查看){_COUNT}", f"(play|播放|人气){_COUNT}"),
    "comments": (f"(comment|repl(y|ie|ay)|评论|回复|[回跟]帖){_COUNT}", f"(留言|回答){_COUNT}"),
    "pictures": ("(pic(ture)?|image|图片)s?(count|num|数量?)", "pictures|images"),
    "thread": (f"({_POST})(id|编号)?|tid", ""),
    "above": ("above|higher|winner|较热", ""),
    "below": ("below|lower|loser|较冷", ""),
    "page": (
        f"page|({_POST})?id|页面|文件名?|file(name)?|path|路径",
        f"({_POST})?编号|序号|url|网址",
    ),
    "body": ("body|text|正文|content|内容", ""),
    "answer": ("answers?|predict(ed|ions?)|答案|预测(值|结果)?", ""),
    "parent": ("parent|父页面|父节点|上级", ""),
    "name": ("name|(教师|导师|专家|学者)?姓名", ""),
    "gender": ("gender|性别", ""),
    "rank": ("title|职称", ""),  # a person's job title. The column "title" is a page's
    "supervisor_role": ("supervisorrole|导师类别|导师资格", ""),
    "birth": ("birth|出生年月|出生日期", ""),
    "birthplace": ("birthplace|出生地|籍贯", ""),
}
# These columns' words may follow a word that we do not know, as in 留言内容 or order_id.
_MAY_FOLLOW_ANY_WORD = {
    "id",
    "title",
    "text",
    "label",
    "time",
    "date",
    "clicks",
    "comments",
    "thread",
}


def words_of(heading: str) -> list[str]:
    """Split a heading into words, without case, width, script or punctuation.

    Each Chinese character stands alone.

    >>> words_of("postURL"), words_of("標題_1")
    (['post', 'url'], ['标', '题', '1'])
    """
    normalised = simplified(unicodedata.normalize("NFKC", heading))
    return [word.lower() for word in _WORD.findall(normalised)]


def is_of_a_reply(heading: str) -> bool:
    """Whether a heading begins with a word for a reply, as comment_id does."""
    words = words_of(heading[:_REPLY_WORD_WITHIN])
    return bool(_REPLY.match("".join(words)))


@lru_cache(10_000)
def fit(column: str, heading: str) -> int:
    """Return how well a heading names a column, from 0 to SURE. A remark in brackets is ignored.

    >>> [fit("id", heading) for heading in ("post_id", "order_id", "序号", "user_id")]
    [3, 2, 1, 0]
    """
    heading = _BRACKETED_REMARK.sub("", heading)
    if len(heading.encode()) > _MAX_HEADING_BYTES:
        return 0
    words = words_of(heading)
    own_words, fallback_words = WORDS[column]
    if _consists_of(own_words, words):
        return SURE

    for n_unknown in range(len(words)):
        if n_unknown > 0 and column not in _MAY_FOLLOW_ANY_WORD:
            break
        if _OF_SOMETHING_ELSE.search("".join(words[:n_unknown])):
            break
        ending = words[n_unknown:]
        if _consists_of(own_words, ending):
            # In 评论内容 the unknown word only says whose text it is.
            return SURE if column == "text" and is_of_a_reply(heading) else LIKELY
        is_of_last_reply = _LAST.match(
            "".join(words[:n_unknown])
        )  # 最后回复 is who wrote it, or when
        if fallback_words and _consists_of(fallback_words, ending) and not is_of_last_reply:
            return POSSIBLE
    return 0


def _consists_of(names: str, words: list[str]) -> bool:
    """Whether the words match the pattern `names`, perhaps after words that say "this row's"."""
    return bool(re.fullmatch(f"({_OF_THIS_ROW})*({names})+", "".join(words)))
