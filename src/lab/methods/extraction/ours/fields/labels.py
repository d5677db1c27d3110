"""The labels in a dateline, as regular expressions. A label precedes a value, as 来源： does."""

_NOT_OF_THE_PAGE = "(?<!图片|圖片|数据|资料|资金|经费|项目)"  # as 图片来源 is not
SOURCE = f"(?:文章|信息|稿件|新闻|本文)?{_NOT_OF_THE_PAGE}[来來] ?源|出处|供稿(?:单位)?"
REPORTER = "记者|記者|通讯员|通訊員|实习生|撰稿人?"  # which may have only a space before the name
AUTHOR = r"作 ?者|撰稿人?|撰文|记者|記者|(?<![^\W\d])文"
OTHER = (
    "[发發][布佈表稿]|更新|添加|[时時][间間]|日期|[点點][击擊]|[浏瀏][览覽]|[阅閱][读讀]|访问|人气|字[号体]"
    "|(?:责任|責任)?[编編][辑輯]|责编|审核|校对|摄影|录入|分享|打印|评论|分类|标签|栏目|[图圖]片?"
)
ANY_LABEL = f"{SOURCE}|{AUTHOR}|{REPORTER}|{OTHER}"
