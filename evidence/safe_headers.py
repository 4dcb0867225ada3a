"""The response headers whose values are known to say nothing about who asked."""

from proofboard.evidence.records.fetch import Headers

REDACTED = "REDACTED"

_SAFE = frozenset(
    {
        # The body, and how long it may be kept.
        *("content-type", "content-length", "content-encoding", "content-language", "transfer-encoding"),
        *("date", "age", "cache-control", "expires", "pragma", "vary", "etag", "last-modified", "accept-ranges"),
        # What the site tells crawlers and browsers.
        *("link", "x-robots-tag", "content-signal", "content-usage", "x-markdown-tokens", "retry-after", "allow"),
        *("connection", "strict-transport-security", "x-content-type-options", "x-frame-options", "referrer-policy"),
        # The software that answered, and whether a firewall did.
        *("server", "x-powered-by", "x-generator", "cf-cache-status", "x-vercel-cache"),
        *("cf-mitigated", "x-amzn-waf-action", "x-dd-b", "x-vercel-mitigated", "sg-captcha"),
    }
)
# Any other count would show how much of a token's quota is left.
_SAFE_PAIRS = frozenset({("x-ratelimit-remaining", "0")})


def safe_headers(headers: Headers) -> Headers:
    """Every header keeps its name, and only those known to be safe keep their values."""
    return tuple((name, value if is_safe(name, value) else REDACTED) for name, value in headers)


def is_safe(name: str, value: str) -> bool:
    """Whether a header's value may be stored."""
    return name.lower() in _SAFE or (name.lower(), value) in _SAFE_PAIRS
