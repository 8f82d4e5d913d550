"""Where each platform's download keeps its records, and where a record keeps its id, text, date and author.

To read a new platform, add an entry. A path names nested fields with dots, and `*` stands for every entry
of a list. Of paths between bars the first that has a value counts, and paths between plus signs are joined.
"""

import datetime
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

import pandas as pd

from annotator.files.cells import cell_text

Record = dict[str, Any]


def as_it_is(text: str) -> str:
    return text


def unescape(text: str) -> str:
    """X and Reddit escape these three characters and no others."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _twarc_text(text: str) -> str:
    return unescape(text).replace("\\n", "\n")


def _reddit_text(text: str) -> str:
    return unescape(text).removesuffix("[deleted]").removesuffix("[removed]").strip()


def _meta_text(text: str) -> str:
    """Meta writes each byte of UTF-8 as a character of its own."""
    import ftfy

    return ftfy.fix_encoding(text)


@dataclass(frozen=True)
class Platform:
    name: str
    marks: tuple[str, ...]  # what a record must have to be this platform's
    columns: Mapping[str, str]  # the path of each column
    lists: tuple[str, ...] = ()  # where a document keeps its records, unless it is one itself
    clean: Callable[[str], str] = as_it_is

    def records(self, document: Any) -> list[Any]:
        for path in self.lists:
            if found := values_at(document, path):
                return found
        return document if isinstance(document, list) else [document]

    def fits(self, record: Any) -> bool:
        return all(any(values_at(record, path) for path in mark.split("|")) for mark in self.marks)

    def row(self, record: Any) -> Record:
        row = {name: _first_text(record, paths) for name, paths in self.columns.items()}
        return {name: utc(cell) if name == "date" else self.clean(cell) for name, cell in row.items()}


def _on_x(field: str) -> str:
    """Zeeschuimer puts a post under `data`, and 4CAT does not. One that X restricts lies a level deeper."""
    return "|".join(
        level + path for path in field.split("|") for level in ("data.", "data.tweet.", "", "tweet.")
    )


_X_TEXT = "note_tweet.note_tweet_results.result.text|legacy.full_text"
_X_AUTHOR = "core.user_results.result.core.screen_name|core.user_results.result.legacy.screen_name"
_X_REPOSTED = "|".join(f"legacy.retweeted_status_result.result.{path}" for path in _X_TEXT.split("|"))
_REDDIT = {"id": "id", "date": "created_utc", "author": "author", "subreddit": "subreddit", "score": "score"}
_YOUTUBE_API = "snippet.topLevelComment.snippet.{0}|snippet.{0}".format
_BLUESKY = "{0}|post.{0}|data.{0}".format

PLATFORMS = (
    Platform(
        "X, collected with Zeeschuimer",
        ("source_platform|__import_meta", _on_x("legacy.full_text")),
        {
            "id": _on_x("rest_id|legacy.id_str"),
            "text": _on_x(f"{_X_REPOSTED}|{_X_TEXT}"),
            "account": _on_x(_X_AUTHOR),
            "date": _on_x("legacy.created_at"),
            "lang": _on_x("legacy.lang"),
            "repost_of": _on_x("legacy.retweeted_status_result.result.rest_id"),
        },
        clean=unescape,
    ),
    Platform(
        "TikTok, collected with Zeeschuimer",
        ("source_platform", "data.desc", "data.createTime"),
        {"id": "data.id", "text": "data.desc", "date": "data.createTime", "author": "data.author.uniqueId"},
    ),
    Platform(
        "Instagram, collected with Zeeschuimer",
        ("source_platform", "data.caption.text", "data.code"),
        {
            "id": "data.code",
            "text": "data.caption.text",
            "date": "data.taken_at",
            "author": "data.user.username",
        },
    ),
    Platform(
        "Reddit",
        ("subreddit", "created_utc", "body|selftext"),
        {"text": "body|title+selftext", **_REDDIT, "thread": "link_id", "parent": "parent_id"},
        ("data.children.*.data", "data.*"),
        _reddit_text,
    ),
    Platform(
        "Telegram",
        ("type", "date", "text", "text_entities|from_id|actor_id|from|actor"),
        {"id": "id", "text": "text_entities.*.text|text", "date": "date_unixtime|date", "author": "from"},
        ("messages.*", "chats.list.*.messages.*"),
    ),
    Platform(
        "Bluesky",
        (_BLUESKY("uri"), _BLUESKY("record.text")),
        {
            "id": _BLUESKY("uri"),
            "text": _BLUESKY("record.text"),
            "date": _BLUESKY("record.createdAt") + "|record.created_at|post.record.created_at",
            "author": _BLUESKY("author.handle"),
            "likes": _BLUESKY("likeCount"),
        },
        ("posts.*", "feed.*"),
    ),
    Platform(
        "Bluesky's Jetstream",
        ("did", "time_us", "kind"),
        {
            "id": "commit.cid",
            "text": "commit.record.text",
            "date": "commit.record.createdAt",
            "author": "did",
        },
    ),
    Platform(
        "YouTube's comments, from yt-dlp",
        ("id", "text", "parent", "author"),
        {
            "id": "id",
            "text": "text",
            "date": "timestamp",
            "author": "author",
            "parent": "parent",
            "likes": "like_count",
        },
        ("comments.*",),
    ),
    Platform(
        "YouTube's comments",
        (_YOUTUBE_API("textDisplay"),),
        {
            "id": "id",
            "text": f"{_YOUTUBE_API('textOriginal')}|{_YOUTUBE_API('textDisplay')}",
            "date": _YOUTUBE_API("publishedAt"),
            "author": _YOUTUBE_API("authorDisplayName"),
            "video": _YOUTUBE_API("videoId"),
            "likes": _YOUTUBE_API("likeCount"),
        },
        ("items.*+items.*.replies.comments.*",),
    ),
    Platform(
        "Meta's messages",
        ("sender_name", "timestamp_ms"),
        {"text": "content", "date": "timestamp_ms", "author": "sender_name"},
        ("messages.*",),
        _meta_text,
    ),
    Platform(
        "Facebook's posts and comments",
        ("timestamp", "data.*.post|data.*.comment.comment"),
        {
            "text": "data.*.post|data.*.comment.comment",
            "date": "timestamp",
            "author": "data.*.comment.author",
            "title": "title",
        },
        ("comments_v2.*", "group_comments_v2.*", "group_posts_v2.*", "comments.*"),
        _meta_text,
    ),
    Platform(
        "Instagram's comments",
        ("string_map_data.Comment.value",),
        {"text": "string_map_data.Comment.value", "date": "string_map_data.Time.timestamp"},
        ("comments_reels_comments.*",),
        _meta_text,
    ),
    Platform(
        "the posts of Instagram or Threads",
        ("media.*.uri", "media.*.creation_timestamp"),
        {"text": "title|media.0.title", "date": "creation_timestamp|media.0.creation_timestamp"},
        ("text_post_app_text_posts.*",),
        _meta_text,
    ),
)

# Downloads that are tables already. Here a path is a column's name, and the other columns are kept.
TABLE_PLATFORMS = (
    Platform(
        "twarc",
        ("parsed_created_at", "user_screen_name", "text"),
        {"text": "text", "account": "user_screen_name", "date": "parsed_created_at"},
        clean=unescape,
    ),
    Platform(
        "twarc",
        ("author.username", "created_at", "text"),
        {"text": "text", "account": "author.username", "date": "created_at"},
        clean=_twarc_text,
    ),
    Platform(
        "twarc", ("public_metrics.like_count", "conversation_id", "text"), {"text": "text"}, clean=_twarc_text
    ),
    Platform(
        "Web of Science",
        ("TI", "AB", "UT"),
        {"id": "UT", "text": "AB", "title": "TI", "author": "AU", "source": "SO", "year": "PY"},
    ),
)


def with_usual_names(frame: pd.DataFrame) -> pd.DataFrame:
    """A platform's table under the column names that every other source gets, with its texts as they were posted."""
    for platform in TABLE_PLATFORMS:
        renames = {old: new for new, old in platform.columns.items()}
        taken = set(platform.columns).difference(renames).intersection(frame.columns)
        if set(platform.marks) <= set(frame.columns) and not taken:
            frame = frame.rename(columns=renames)
            changes = {"text": platform.clean, "date": utc}
            return frame.assign(
                **{
                    name: frame[name].map(change).astype("str")
                    for name, change in changes.items()
                    if name in platform.columns
                }
            )
    return frame


def values_at(value: Any, path: str) -> list[Any]:
    """Everything that lies at a path."""
    if "+" in path:
        return [found for part in path.split("+") for found in values_at(value, part)]
    found = [value]
    for step in path.split("."):
        if step == "*" or step == "0":
            found = [
                entry
                for each in found
                if isinstance(each, list)
                for entry in each[: None if step == "*" else 1]
            ]
        else:
            found = [each[step] for each in found if isinstance(each, dict) and each.get(step) is not None]
    return found


def _first_text(record: Any, paths: str) -> str:
    for alternative in paths.split("|"):
        parts = (_plain_text(values_at(record, path)) for path in alternative.split("+"))
        if text := "\n\n".join(filter(None, parts)):
            return text
    return ""


def _plain_text(value: Any) -> str:
    """A text that is kept in runs, some of them with a format, as one string."""
    if isinstance(value, list):
        return "".join(map(_plain_text, value))
    return _plain_text(value.get("text")) if isinstance(value, dict) else cell_text(value)


def utc(written: str) -> str:
    """A time as 2020-10-14 19:10:11, in UTC if its zone is known. An unknown spelling is kept."""
    with suppress(ValueError, OverflowError, OSError):
        if written.replace(".", "", 1).isdecimal():
            seconds = float(written) / (1000 if float(written) > 1e11 else 1)
            moment = datetime.datetime.fromtimestamp(seconds, datetime.UTC)
        elif written[:1].isdigit():
            moment = datetime.datetime.fromisoformat(written)
        else:
            moment = parsedate_to_datetime(written)
        return (moment.astimezone(datetime.UTC) if moment.tzinfo else moment).strftime("%Y-%m-%d %H:%M:%S")
    return written
