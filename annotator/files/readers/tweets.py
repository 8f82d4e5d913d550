"""Posts from the API of Twitter and X, twarc and an account's archive.

Unlike other platforms' records, a post does not hold all of itself: its author and the full text of a
retweet have to be looked up elsewhere in the response.
"""

from typing import Any

from annotator.files.readers.platforms import Record, unescape, utc

_V2_MARKS = {
    "edit_history_tweet_ids",
    "edit_history_post_ids",
    "public_metrics",
    "author_id",
    "conversation_id",
    "note_tweet",
    "note_post",
}


def rows(record: Record) -> list[Record] | None:
    """The tweets in a JSON record, or None if it is something else."""
    tweet = record["tweet"] if len(record) == 1 and isinstance(record.get("tweet"), dict) else record
    if "id_str" in tweet and "created_at" in tweet and ("text" in tweet or "full_text" in tweet):
        return [_row(tweet, tweet["id_str"], _text_v1(tweet), _account_v1(tweet))]
    if is_page(record):
        return _page(record)
    with_author = (
        isinstance(record.get("author"), dict) and "username" in record["author"] and "author_id" in record
    )
    if "text" in record and "id" in record and (with_author or _either(record, "edit_history_{}_ids")):
        return _page({"data": [record]})
    if set(record) <= {"meta", "__twarc"} and "result_count" in (record.get("meta") or ()):
        return []
    return None


def is_page(record: Record) -> bool:
    """Whether a record is a response of API v2."""
    data = record.get("data")
    first = data[0] if isinstance(data, list) and data else data
    if not (isinstance(first, dict) and "id" in first and "text" in first):
        return False
    return (
        bool(_V2_MARKS & set(first) or {"includes", "__twarc"} & set(record)) and "annotations" not in record
    )


def _either(record: Record, name: str) -> Any:
    """A field under its old name or its new one: X has renamed tweets to posts."""
    return record.get(name.format("tweet")) or record.get(name.format("post"))


def _row(tweet: Record, tweet_id: Any, text: str, account: str) -> Record:
    date = utc(str(tweet.get("created_at") or ""))
    return {
        "id": tweet_id,
        "text": unescape(text),
        "account": account,
        "date": date,
        "lang": tweet.get("lang"),
    }


def _text_v1(tweet: Record) -> str:
    """A retweet's own text is cut short, and so is `text` wherever a longer one exists."""
    if original := tweet.get("retweeted_status"):
        return f"RT @{_account_v1(original)}: {_text_v1(original)}"
    return (tweet.get("extended_tweet") or tweet).get("full_text") or tweet.get("text") or ""


def _account_v1(tweet: Record) -> str:
    return (tweet.get("user") or {}).get("screen_name", "")


def _page(page: Record) -> list[Record]:
    includes = page.get("includes") or {}
    users = {user["id"]: user.get("username") for user in includes.get("users", ())}
    originals = {tweet["id"]: tweet for tweet in _either(includes, "{}s") or ()}

    def account(tweet: Record) -> str:
        author = tweet.get("author_id", "")
        return (tweet.get("author") or {}).get("username") or users.get(author) or author

    def text(tweet: Record) -> str:
        for reference in _either(tweet, "referenced_{}s") or ():
            original = originals.get(reference.get("id"), reference)
            if reference.get("type") in ("retweeted", "reposted") and "text" in original:
                return f"{tweet['text'].partition(': ')[0]}: {_own_text_v2(original)}"
        return _own_text_v2(tweet)

    data = page["data"] if isinstance(page["data"], list) else [page["data"]]
    return [_row(tweet, tweet["id"], text(tweet), account(tweet)) for tweet in data]


def _own_text_v2(tweet: Record) -> str:
    return (_either(tweet, "note_{}") or tweet).get("text", "")
