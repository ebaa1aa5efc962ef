"""A stand-in for a language model's server, on loopback."""

import json
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from fqgview.closereading.trial import trial_threads


class Question:
    """One request, as the model sees it."""

    def __init__(self, body):
        self.body = body
        self.instructions, self.text = (message["content"] for message in body["messages"])
        self.sentences = {int(number): text for number, text in re.findall(r"^(\d+) (.*)", self.text, re.M)}

    def numbers(self, *phrases):
        return [number for phrase in phrases for number, text in self.sentences.items() if phrase in text]

    def answer(self, **fields):
        """A valid answer that picks the first sentence, unless the fields say otherwise."""
        check = int(re.match(r"Check number: (\d+)", self.instructions)[1])
        nothing = {name: [] for name in ("ask", "outcome", "open_questions", "requests", "topics")}
        return {"check": check, **nothing, "ending": None, "settled": 95, "key_sentences": [1], **fields}

    def known_answer(self):
        """The right one, if this is a thread of the trial."""
        for thread, _ in trial_threads():
            if self.text.startswith(f"Subject: {thread['subject']}\n"):
                return self.answer(
                    key_sentences=self.numbers(*thread["points"]),
                    ending=next(iter(self.numbers(*thread.get("endings", ()))), None),
                    open_questions=self.numbers(*thread.get("open", ())),
                )
        return None


def completion(content, finish_reason="stop", tokens=None):
    message = {"role": "assistant", "content": content if isinstance(content, str) else json.dumps(content)}
    usage = {"usage": {"prompt_tokens": tokens}} if tokens else {}
    return 200, {"choices": [{"index": 0, "finish_reason": finish_reason, "message": message}], **usage}


class ModelServer(ThreadingHTTPServer):
    """`reply` gives a question's answer, or a status with its body."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}/v1"
        self.models, self.passes_trial, self.reply = ["owl"], True, Question.answer
        self.trials, self.questions, self.headers = [], [], []
        self.released = threading.Event()  # A reply that hangs waits for it.
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()

    def hang(self, question):
        self.released.wait(60)
        return question.answer()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(200, {"object": "list", "data": [{"id": name} for name in self.server.models]})

    def do_POST(self):
        question = Question(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        known = question.known_answer()
        (self.server.trials if known else self.server.questions).append(question)
        reply = known if known and self.server.passes_trial else self.server.reply(question)
        self._send(*reply if isinstance(reply, tuple) else completion(reply))

    def _send(self, status, body, headers=()):
        self.server.headers.append(self.headers)
        data = body.encode() if isinstance(body, str) else json.dumps(body).encode()
        with suppress(OSError):  # The client has stopped waiting.
            self.send_response(status)
            for header in ("Content-Type", "application/json"), ("Content-Length", len(data)), *headers:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass
