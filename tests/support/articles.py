"""Small model-written news pages, put together from parts."""

from lab.pages.page import Page

HEADLINE = "青河湿地迎来首批越冬候鸟"
STORY = [
    "入冬以来，青河湿地陆续迎来首批越冬候鸟，巡护员已经记录到灰鹤、豆雁等二十多个种类。",
    "保护站负责人介绍，今年湿地补水及时，浅滩面积比去年扩大了三成，候鸟的食物十分充足。",
    "为减少惊扰，核心区将封闭到明年三月，游客可以在东岸的观鸟台免费使用望远镜。",
]
OTHERS = [f"城南第{n}座口袋公园本周建成并向市民开放" for n in range(1, 16)]
MENU = '<div><a href="/">首页</a> <a href="/news">新闻</a> <a href="/about">关于我们</a></div>'
NOTICE = (
    "本站所载文章均来自网络，仅代表作者个人观点，与本站立场无关。本站对文中陈述不作任何保证，"
    "请读者仅作参考，并自行核实相关内容。如涉及版权问题，请在三十日内与我们联系，我们将及时处理。"
)


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def listing(texts):
    items = (f'<li><a href="{n}.html">{t}</a> 2024-05-12</li>' for n, t in enumerate(texts))
    return f"<ul>{''.join(items)}</ul>"


def page(body, title=f"{HEADLINE}_江岸网", head=""):
    return Page(f"<html><head><title>{title}</title>{head}</head><body>{MENU}{body}</body></html>")


def article(inner=None, after="", headline=HEADLINE, **rest):
    inner = paragraphs(STORY) if inner is None else inner
    return page(f"<div><h1>{headline}</h1><div>{inner}</div></div>{after}", **rest)
