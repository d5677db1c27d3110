"""What people call their columns. A heading is matched by its words, as in 微博 + 正文."""

import re
import unicodedata
from functools import lru_cache

from lab.text.normalise import simplified

# Words that say no more than "this row's", and words that say "something else's".
_POST = (
    "post|thread|note|article|news|doc|weibo|m?blog|tweet|video|aweme|视频|作品|"
    "帖子?|主帖|主题|文章|新闻|微博|博文|笔记"
)
_OWN = f"{_POST}|page|网页|pub(lish(ed)?)?|created?|发[布表帖]|创建|full|完整|total|总|num|的|所属"
_OTHERS = re.compile(
    "user|author|owner|parent|retweet|repost|forward|crawl|scrape|modif|register|label|categor|"
    "用户|作者|楼主|博主|源|父|转发|爬取|采集|抓取|注册|图片|类别|分类|标签"
)
_REPLY = re.compile("comment|reply|评论|回复|回帖")
_COUNT = "s?(count|cnt|num(ber)?|次?数量?|量)?"
# A column's own words; then words that it takes only if no heading has those.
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
    "comments": (f"(comment|repl(y|ie|ay)|评论|回复|回帖){_COUNT}", ""),
    "pictures": ("(pic(ture)?|image|图片)s?(count|num|数量?)", "pictures|images"),
    "thread": (f"({_POST})(id|编号)?|tid", ""),
    "above": ("above|higher|winner|较热", ""),
    "below": ("below|lower|loser|较冷", ""),
    "page": (
        f"page|({_POST})?id|页面|文件名?|file(name)?|path|路径",
        f"({_POST})?编号|序号|url|网址",
    ),
    "body": ("body|text|正文|content|内容", ""),
    "parent": ("parent|父页面|父节点|上级", ""),
    "name": ("name|(教师|导师|专家|学者)?姓名", ""),
    "gender": ("gender|性别", ""),
    "rank": ("title|职称", ""),
    "supervisor_role": ("supervisorrole|导师类别|导师资格", ""),
    "birth": ("birth|出生年月|出生日期", ""),
    "birthplace": ("birthplace|出生地|籍贯", ""),
}
# These may follow a word that we do not know, as in 留言内容 or video_id.
_QUALIFIED = {"id", "title", "text", "label", "time", "date", "clicks", "comments", "thread"}
NAMED, SURE, LIKELY, POSSIBLE = 4, 3, 2, 1


def words_of(heading: str) -> list[str]:
    """Without case, width, script or punctuation. Each Chinese character stands alone."""
    plain = simplified(unicodedata.normalize("NFKC", heading))
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W_]", plain)]


def is_of_a_reply(heading: str) -> bool:
    return bool(_REPLY.match("".join(words_of(heading[:40]))))


@lru_cache(10_000)
def fit(column: str, heading: str) -> int:
    """How well the heading names the column, from 0 to SURE. A remark in brackets is ignored."""
    heading = re.sub(r"(?<=\w)\s*[(（].*[)）]\s*$", "", heading)
    if len(heading.encode()) > 40:
        return 0
    words = words_of(heading)
    own, other = (re.compile(f"({_OWN})*({names})+") for names in WORDS[column])
    if own.fullmatch("".join(words)):
        return SURE
    for start in range(len(words) if column in _QUALIFIED else min(len(words), 1)):
        if _OTHERS.search("".join(words[:start])):
            break
        if own.fullmatch(end := "".join(words[start:])):
            return SURE if column == "text" and is_of_a_reply(heading) else LIKELY
        if WORDS[column][1] and other.fullmatch(end):
            return POSSIBLE
    return 0
