"""Pages in the shapes that YouTube uses. Each comment's element carries data-test with its id."""

from dataclasses import dataclass, field
from html import escape
from itertools import count
from pathlib import Path

STYLE = (Path(__file__).parent / "youtube.css").read_text()
# Adds a message to a chat. Once that has `most` rows, it fills the oldest anew, as YouTube does.
POST_TO_CHAT = """(html, most) => {
    const rows = document.querySelector("#items");
    const message = document.createRange().createContextualFragment(html).firstChild;
    if (rows.childElementCount < most) return rows.appendChild(message);
    const row = rows.firstElementChild;
    row.id = row.dataset.test = message.id;
    for (const part of ["#author-name", "#message"]) {
        row.querySelector(part).textContent = message.querySelector(part).textContent;
    }
    return rows.appendChild(row);
}"""
_numbers = count()


@dataclass
class Post:
    """A comment. `html` stands in for the text, where that needs markup such as emoji."""

    text: str
    id: str = field(default_factory=lambda: f"Ug{next(_numbers)}")
    replies: list["Post"] = field(default_factory=list)
    author: str = "@someone"
    html: str | None = None

    @property
    def content(self):
        return self.html or escape(self.text)


def _body(post, text):
    return f"""<div id="body"><div class="avatar"></div><div id="main">
      <div id="header"><div id="pinned-comment-badge"></div><div id="header-author">
        <h3><a id="author-text" href="/{escape(post.author)}"><span> {escape(post.author)} </span></a></h3>
        <span id="published-time-text"><a href="/watch?v=video&amp;lc={post.id}">2 days ago</a></span>
      </div></div>
      <ytd-expander id="expander" collapsed><div id="content">{text}</div></ytd-expander>
      <ytd-comment-engagement-bar id="action-buttons"><button id="like-button">Like</button>
        <span id="vote-count-middle">3</span> · Reply
      </ytd-comment-engagement-bar></div></div>"""


def comment(post):
    text = (
        '<yt-attributed-string id="content-text" slot="content">'
        f'<span class="ytAttributedStringHost">{post.content}</span></yt-attributed-string>'
    )
    tag = "ytd-comment-view-model"
    return f'<{tag} id="comment" data-test="{post.id}">{_body(post, text)}</{tag}>'


def reply(post):
    return f'<yt-sub-thread><div class="ytSubThreadSubThreadContent">{thread(post)}</div></yt-sub-thread>'


def thread(post):
    return f"""<ytd-comment-thread-renderer><div id="comment-container">{comment(post)}</div>
      <div id="replies"><ytd-comment-replies-renderer><div id="collapsed-threads"></div>
        <div id="expanded-threads" data-replies="{post.id}">{"".join(map(reply, post.replies))}</div>
      </ytd-comment-replies-renderer></div></ytd-comment-thread-renderer>"""


def _comment_of_2024(post):
    text = f'<yt-formatted-string id="content-text">{post.content}</yt-formatted-string>'
    tag = "ytd-comment-renderer"
    return f'<{tag} id="comment" data-test="{post.id}">{_body(post, text)}</{tag}>'


def flat_thread(post, draw=comment):
    return f"""<ytd-comment-thread-renderer>{draw(post)}<div id="replies"><ytd-comment-replies-renderer>
      <div id="expander-contents">{"".join(map(draw, post.replies))}</div>
      </ytd-comment-replies-renderer></div></ytd-comment-thread-renderer>"""


def thread_of_2024(post):
    return flat_thread(post, _comment_of_2024)


def section(contents, element_id="comments"):
    id_attribute = f'id="{element_id}"' if element_id else ""
    return f"""<ytd-comments {id_attribute}><ytd-item-section-renderer id="sections">
      <div id="header"><ytd-comments-header-renderer>Comments · Sort by · Top comments · Newest first ·
        Add a comment</ytd-comments-header-renderer></div>
      <div id="contents" data-threads>{contents}</div></ytd-item-section-renderer></ytd-comments>"""


def threads(posts, draw=thread):
    return "".join(map(draw, posts))


def panel(posts):
    tag = "ytd-engagement-panel-section-list-renderer"
    return f'<{tag} target-id="engagement-panel-comments-section">{section(threads(posts), None)}</{tag}>'


def watch(posts, draw=thread):
    return f'<ytd-watch-flexy video-id="video">{section(threads(posts, draw))}</ytd-watch-flexy>'


def shorts(posts):
    return f'<ytd-comments id="comments"></ytd-comments><ytd-shorts>{panel(posts)}</ytd-shorts>'


def community_post(posts):
    body = '<yt-formatted-string id="content-text">The post itself</yt-formatted-string>'
    tag = "ytd-backstage-post-thread-renderer"
    return f"<{tag}>{body}</{tag}>{section(threads(posts))}"


def mobile(posts, text_class="YtmCommentRendererText"):
    def draw(post):
        return f"""<ytm-comment-renderer data-test="{post.id}"><a class="avatar"></a><div>
          <span class="YtmCommentRendererTitle">{escape(post.author)}</span>
          <p class="{text_class}">{post.content}</p></div></ytm-comment-renderer>"""

    def draw_thread(post):
        inside = draw(post) + threads(post.replies, draw)
        return f"<ytm-comment-thread-renderer>{inside}</ytm-comment-thread-renderer>"

    tag = "ytm-engagement-panel-section-list-renderer"
    return f"<{tag}>{threads(posts, draw_thread)}</{tag}>"


def _chat_words(post):
    return f'<span id="author-name">{escape(post.author)}</span><span id="message">{post.content}</span>'


def chat_message(post):
    tag = "yt-live-chat-text-message-renderer"
    inside = f'<div class="avatar"></div><div id="content">{_chat_words(post)}</div>'
    return f'<{tag} id="{post.id}" data-test="{post.id}">{inside}</{tag}>'


def super_chat(post):
    tag = "yt-live-chat-paid-message-renderer"
    return f'<{tag} id="{post.id}" data-test="{post.id}"><div id="card">{_chat_words(post)}</div></{tag}>'


def chat(rows):
    tag = "yt-live-chat-item-list-renderer"
    return f'<{tag}><div id="items" data-threads>{rows}</div></{tag}>'


def chat_frame(path="live_chat"):
    """The frame starts empty, and is then sent to the chat."""
    return f"""<ytd-live-chat-frame><iframe id="chatframe" title="Chat"></iframe></ytd-live-chat-frame>
      <script>chatframe.contentWindow.location.replace("/{path}?continuation=0")</script>"""


def document(body, title, dark=False):
    return f"""<!doctype html><html lang="en" {"dark" if dark else ""}><head><meta charset="utf-8">
      <title>{escape(title)} - YouTube</title><style>{STYLE}</style></head>
      <body><h1>{escape(title)}</h1><ytd-app>{body}</ytd-app></body></html>"""
