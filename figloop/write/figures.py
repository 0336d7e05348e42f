"""Tells words, which need translating, from figures and addresses that merely have letters in them."""

from __future__ import annotations

import re

_CURRENCY = "USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|INR|BRL|MXN|SEK|NOK|DKK|PLN|CZK|KRW|BTC|ETH|kr|zł|Kč"
_UNIT = r"(?i:[ap]\.?m\.?)|[kKMBx]|[kKMGT]B|[kcm]?m|[km]?g|m?[lL]|m?s|h|px|kWh?|°[CF]|UTC|GMT"
_NO_WORDS = re.compile(
    rf"""(?<!\S)(?:[^\s@]+@[\w.-]+|(?:https?://|www\.)[!-~]+)  # an address
    | (?<=\d)\s?(?:{_UNIT}|{_CURRENCY})(?!\w)  # 9:41 AM, 12 EUR
    | \b(?:{_CURRENCY}|[A-Z]{{1,2}}\$)\s?(?=\d)  # CHF 12, R$ 30
    | \b[A-Z]{{1,4}}-?\d{{3,}}\b  # an order's number
    """,
    re.VERBOSE,
)


def has_words(text: str) -> bool:
    return any(map(str.isalpha, _NO_WORDS.sub("", text)))
