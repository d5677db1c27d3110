"""The markup that variations add to a page. All of it is model-written.

A listing is an outer element and the form of its items. In a form, {word}, {line}, {text} and
{reply} are pieces of the page's own body, of growing length, and {same} is one piece throughout.
"""

Listing = tuple[str, str]

TABLES: list[Listing] = [
    ("<table>", "<tr><td>{word}<td>{number}<td>{word}"),
    ("<table>", "<tr><td>{number}<td>{line}"),
    ("<table>", "<tr><td><p>{number}<td><p>{word}<td><p>{date}<td><p>{same}"),
    ("<table>", "<tr><th>{word}<td>{time}-{time}"),
    ("<table>", "<tr><th>{word}<td><ul><li>{word}<li>{number}</ul>"),
    ("<ul>", "<li>{line}"),
]
COMMENTS: list[Listing] = [
    ("<div class=comments>", "<div><div><a href>{word}</a> {date}</div><p>{text}。</div>"),
    ("<ol class=replies>", "<li><div class=user>{word}</div><div class=text>{text}。</div>{date}"),
    ("<div>", "<dl class=comment><dt><a href>{word}</a><dd><p>{text}。<dd>{date}</dl>"),
    ("<div>", "<div><div><a href>{word}</a></div><p>{text}。</p>{date}</div>"),
]
# Of a thread's posts, only the blocks that end in a full stop and are no signature are body.
POSTS: list[Listing] = [
    ("", "<div class=x><div><a href>{word}</a> {number}楼 {date}</div><div>{reply}。</div></div>"),
    (
        "<div>",
        "<table><tr><td><a href>{word}</a><p>{same}<dl><dt>积分<dd>{number}<dt>注册<dd>{date}</dl>"
        "<td><div>发表于 {date}</div><div>{reply}。</div><div class=sign>{line}。</div>"
        "<tr><td><td><a href>{same}</a></table>",
    ),
    (
        "<div>",
        "<div><div><a href>{word}</a><ul><li>{same} {number}<li>金币 {number}</ul></div>"
        "<div><div>{number}楼 {date}</div><div>{reply}。</div>"
        "<div class=signature>{line}</div></div></div>",
    ),
]
# Replies with no date, link or telling class
PLAIN_POSTS: list[Listing] = [
    ("<div>", "<div class=x><span>{same}{number}</span><p>{reply}。</div>"),
    ("<ul>", "<li><b>{word}</b><div>{reply}。</div>"),
    ("", "<div class=x><div>{word}</div><div>{reply}。</div></div>"),
]
TEASERS: list[Listing] = [
    ("<ul>", "<li><h3><a href>{line}</a></h3><p>{text}。</p>{date}"),
    ("<div>", "<div class=item><h4>{line}</h4><div>{text}…</div></div>"),
    ("<div>", "<div><h3><a href>{line}</a></h3><p>{line}{word}。</div>"),
    ("<div>", "<p><a href>{line}</a> {text}。"),
    ("<div>", "<article><a href>{line}</a><p>{text}…</article>"),
]
ADVERTS = [
    "<p>{text}。",
    "<p>{text}<a href>{link}</a>",
    "<blockquote><p>{text}<a href>{link}</a>",
]
BANNERS = [
    "<header><div>{text}<h1 class=title>{line}</h1></div></header><div class=nav><ul>{menu}</ul>",
    "<div class=top><h1>{line}</h1><p>{text}</div><nav><ul>{menu}</ul>",
    "<div><h1>{line}</h1></div><ul>{menu}</ul>",
    "<div><a href>{text}</a></div><div><h3>{line}</h3><h3>{text}</h3></div><div>{text}</div>{menu}",
    "<div class=head><h2>{line}</h2></div><div class=menu><ul>{menu}</ul>",
]
