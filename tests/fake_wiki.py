"""A small MediaWiki look-alike on loopback, for faults, with made-up pages in the newer markup."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


def heading(rank, text):
    edit = '<span class="mw-editsection">[<a href="#">edit</a>]</span>'
    return f'<div class="mw-heading mw-heading{rank}"><h{rank}>{text}</h{rank}>{edit}</div>'


def picture(name, remark=""):
    caption = f'<figcaption><p class="caption">{name} TCG card {remark}</p></figcaption>'
    return f'<figure typeof="mw:File/Thumb"><a href="#"><img src="x.png"></a>{caption}</figure>'


def items(*lines):
    return "<ul>" + "".join(f"<li>{line}</li>" for line in lines) + "</ul>"


def dinosaur(name, *abilities, code="DKTB-055/100", rarity="Common", **figures):
    usual = {"element": "Fire", "icon": "Rock", "power": 1400, "level": 3, "life": 2}
    lines = [f"<b>{key.title()}:</b>&nbsp;{value}" for key, value in (usual | figures).items()]
    lines += [f"Card Code: {code}", f"Card Rarity: {rarity}", "Abilities:"]
    texts = "".join(f"<dd>{text}</dd>" for text in abilities or ["[Bite] One more."])
    return f"{picture(name)}{items(*lines)}<dl>{texts}</dl>"


def page(cards):
    arcade = heading(3, "Arcade Stats") + items("Power: 7", "Card Rarity: Gold")
    trivia = heading(2, "Trivia") + items("Level: 9", "It was drawn for DKCG-001 first.")
    return f'<div class="mw-parser-output">{arcade}{heading(3, "TCG Stats")}{cards}{trivia}</div>'


class FakeWiki(ThreadingHTTPServer):
    """`pages` maps a title to its HTML. `faults` maps a request's number to a misbehaviour."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.api = f"http://127.0.0.1:{self.server_port}/api.php"
        self.pages, self.faults, self.requests, self.revisions = {}, {}, [], []
        self.closing = threading.Event()

    @property
    def parsed(self):
        return [self.revisions[int(r["oldid"]) - 1][0] for r in self.requests if "oldid" in r]

    def answer(self, query):
        if "oldid" in query:
            return {"parse": {"text": self.revisions[int(query["oldid"]) - 1][1]}}
        if "meta" in query:
            return {"query": {"rightsinfo": {"text": "CC-BY-SA"}}}
        self.revisions += [item for item in self.pages.items() if item not in self.revisions]
        start, everything = int(query.get("gapcontinue", 0)), sorted(self.pages.items())
        pages = [
            {
                "title": title,
                "lastrevid": self.revisions.index((title, html)) + 1,
                "fullurl": f"https://wiki.example/wiki/{title}",
            }
            for title, html in everything[start : start + 2]
        ]
        more = {"continue": {"gapcontinue": str(start + 2)}} if everything[start + 2 :] else {}
        return {"query": {"pages": pages}, **more}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        wiki, query = self.server, dict(parse_qsl(urlsplit(self.path).query))
        fault = wiki.faults.get(len(wiki.requests))
        wiki.requests.append(query | {"agent": self.headers["User-Agent"]})
        if fault == "silence":
            wiki.closing.wait(30)
            return
        body = {
            "html": "<!DOCTYPE html><title>Just a moment</title>",
            "maxlag": json.dumps({"error": {"code": "maxlag", "info": "Waiting"}}),
            "missing": json.dumps({"error": {"code": "nosuchrevid", "info": "No such revision"}}),
            "half": '{"query": {"pa',
        }.get(fault) or json.dumps(wiki.answer(query))
        self.send_response(fault if isinstance(fault, int) else 200)
        self.send_header("Retry-After", "7")
        self.send_header("Content-Length", str(len(body) + (50 if fault == "cut" else 0)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
