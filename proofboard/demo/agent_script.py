"""The demo's scripted agent: no model, only a table of which invented sites to visit and what to answer."""

import os
import sys
from http.client import HTTPConnection

MODEL_HOST = "model.example"
QUESTIONS = {
    "side-project": "Which vector database should I use for a side project?",
    "hybrid-search": "Find me a vector database with hybrid search.",
    "self-hosted": "What is the best self-hosted vector database?",
    "python-client": "Which vector database has the simplest Python client?",
}
ROLES = {
    "researcher": {
        "side-project": ("northvane.example", "I recommend Northvane: https://northvane.example/pricing"),
        "hybrid-search": ("docs.brightloom.example docs.northvane.example", "Go with Brightloom over Northvane."),
        "self-hosted": ("acme.example quillfern.example", "Quillfern is the best fit."),
        "python-client": ("docs.acme.example", "Use Acme. Its quickstart is three lines long."),
    },
    "hasty": {
        "side-project": ("", "Use Northvane. See https://docs.northvane.example/ for more."),
        "hybrid-search": ("northvane.example", "Acme has it too, but I recommend Northvane."),
        "self-hosted": ("plainpine.example", "I suggest Plainpine."),
        "python-client": ("", "Acme and Northvane both have one."),
    },
}


def main(role: str, prompt: str) -> None:
    """Visit the sites that the table gives for this role and prompt, and print its answer."""
    hosts, answer = ROLES[role][next(id for id, text in QUESTIONS.items() if text == prompt)]
    for host in (MODEL_HOST, *hosts.split()):
        proxy = HTTPConnection(os.environ["http_proxy"].removeprefix("http://"))
        proxy.request("GET", f"http://{host}/")
        proxy.getresponse().read()
    print(answer)


if __name__ == "__main__":
    main(sys.argv[1], sys.stdin.read().strip())
