"""The fenced code of the manual's pages."""

import re


def blocks(page, language="sh"):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
