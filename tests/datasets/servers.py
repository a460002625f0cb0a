"""Loopback stand-ins for MGnify and the Hugging Face Hub."""

import hashlib
import json
import threading
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


def as_json(document, status=200):
    return Reply(json.dumps(document).encode(), status)


NOT_FOUND = as_json({"detail": "Not Found"}, 404)


class Site:
    """Serves ``files`` by path. ``faults[path]`` lists replies to give first, one a request."""

    def __init__(self):
        self.url = None
        self.files = {}
        self.faults = defaultdict(list)
        self.requests = []

    def answer(self, path, query, headers):
        return Reply(self.files[path]) if path in self.files else NOT_FOUND


@contextmanager
def serve(site):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            path = unquote(url.path)
            site.requests.append(path)
            if site.faults[path]:
                reply = site.faults[path].pop(0)
            else:
                reply = site.answer(path, dict(parse_qsl(url.query)), self.headers)
            self.send_response(reply.status)
            for name, value in ({"Content-Length": len(reply.body)} | reply.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(reply.body)

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        site.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()


class MGnify(Site):
    """API v2 below /api, and the file server below /files."""

    def __init__(self):
        super().__init__()
        self.studies = {}
        self.analyses = {}
        self.details = {}
        self.unstable = False

    def add(self, accession, tables, analyses=(), biome="root:Environmental:Aquatic:Marine"):
        """``tables`` maps aliases to content; None lists a file that the server lacks."""
        downloads = []
        for alias, content in tables.items():
            downloads.append({"alias": alias, "url": f"{self.url}/files/{alias}"})
            if content is not None:
                self.files[f"/files/{alias}"] = content
        self.studies[accession] = {
            "accession": accession,
            "ena_accessions": [alias.split("_")[0] for alias in tables],
            "biome": biome and {"lineage": biome},
            "downloads": downloads,
        }
        self.analyses[accession] = list(analyses)

    def answer(self, path, query, headers):
        match path.split("/")[1:]:
            case ["api", "studies", ""]:
                studies = [{"accession": accession} for accession in sorted(self.studies)]
                return self._page(studies, query, stable=query.get("order") == "accession")
            case ["api", "studies"] | ["api", "studies", _, "analyses"]:
                return Reply(status=301, headers={"Location": f"{path}/"})
            case ["api", "studies", "insdc", name]:
                found = [
                    key for key, study in self.studies.items() if name in study["ena_accessions"]
                ]
                return as_json({"accession": found[0]}) if found else NOT_FOUND
            case ["api", "studies", accession] if accession in self.studies:
                return as_json(self.studies[accession])
            case ["api", "studies", accession, "analyses", ""] if accession in self.analyses:
                return self._page(self.analyses[accession], query, stable=not self.unstable)
            case ["api", "analyses", accession] if accession in self.details:
                return as_json({"accession": accession, "downloads": self.details[accession]})
        return super().answer(path, query, headers)

    def _page(self, items, query, stable):
        size, page = min(int(query.get("page_size", 20)), 100), int(query.get("page", 1))
        shown = items[(page - 1) * size : page * size]
        if not stable and page > 1 and shown:
            shown[0] = items[0]  # one repeats, and one goes missing
        return as_json({"count": len(items), "items": shown})


class Hub(Site):
    """One gated repository, whose ``files`` only ``TOKEN`` may read."""

    TOKEN = "hf_granted"

    def answer(self, path, query, headers):
        if "/tree/" in path:
            return as_json(
                [
                    {"type": "file", "path": name, "size": len(body), "oid": _digest(body)}
                    for name, body in self.files.items()
                ]
            )
        if headers.get("Authorization") != f"Bearer {self.TOKEN}":
            return Reply(status=403, headers={"X-Error-Code": "GatedRepo"})
        if path.endswith("/auth-check"):
            return Reply()
        revision, _, name = path.partition("/resolve/")[2].partition("/")
        if name not in self.files:
            return NOT_FOUND
        body = self.files[name]
        return Reply(body, headers={"X-Repo-Commit": revision, "ETag": f'"{_digest(body)}"'})


def _digest(body):
    return hashlib.sha1(body).hexdigest()
