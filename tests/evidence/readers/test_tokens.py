"""The estimate of tokens, against a real tokenizer."""

import json
import subprocess
from pathlib import Path

import pytest

from proofboard.evidence.readers.tokens import estimate_tokens

ROOT = Path(__file__).parents[3]
COUNT = """
const encoding = require("js-tiktoken").getEncoding("o200k_base");
const texts = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(texts.map(text => encoding.encode(text).length)));
"""
CHINESE = (
    "客户端在每次扫描之后保存包裹的记录。如果网络中断，它会把记录留在本地，等连接恢复以后再发送。"
    "管理员可以在设置页面修改重试的次数，也可以查看最近七天的错误日志。\n\n"
)
TEXTS = {
    "prose": (ROOT / "LICENSE").read_text(),
    "Markdown": (ROOT / "docs/sample.md").read_text(),
    "code": (ROOT / "crawler/fetcher.py").read_text(),
    "Chinese": CHINESE * 30,
}


@pytest.mark.real
def test_it_is_within_a_fifth_of_js_tiktoken():
    texts = json.dumps(list(TEXTS.values()))
    done = subprocess.run(["node", "-e", COUNT], input=texts, capture_output=True, text=True, cwd=ROOT / "build/npm")
    counted = dict(zip(TEXTS, json.loads(done.stdout), strict=True))
    assert {name: estimate_tokens(text) for name, text in TEXTS.items()} == pytest.approx(counted, rel=0.2)


def test_a_long_text_is_judged_as_its_parts_are():
    assert estimate_tokens("") == 0
    assert estimate_tokens(TEXTS["prose"] * 100) == pytest.approx(100 * estimate_tokens(TEXTS["prose"]), rel=0.05)
