"""Serves the marking page to the marker's own machine.

The secret is the first part of every address. A cookie would also go to other ports of this machine.
"""

import contextlib
import hmac
import logging
import os
import secrets
import socket
import threading
from collections.abc import Iterator

import flask
import msgspec
from werkzeug.serving import make_server

from grader.errors import InputError
from grader.marking.changes import AnyChange, StaleError
from grader.marking.draft import Draft
from grader.marking.graded_class import stamp
from grader.marking.marker import Marker
from grader.marking.publisher import Publisher
from grader.marking.view import TEMPLATES, View
from grader.report import html
from grader.results.stored import StudentResult

_HOST = "127.0.0.1"
_MAX_REQUEST_BYTES = 1 << 20
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self' 'unsafe-inline'; "
    "img-src data:; script-src 'self'; connect-src 'self'; frame-ancestors 'none'; form-action 'none'",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
}
_STALE = "Not saved: this student's marks or work were changed elsewhere. They are shown now."
_WRONG_LINK = (
    "Open the link that `grader mark` printed last. It makes a new one each time it starts."
)


class _Request(msgspec.Struct):
    seen: str
    is_alone: bool
    change: AnyChange


def make_app(
    marker: Marker, publisher: Publisher, lock: threading.Lock, secret: str, hides_names: bool
) -> flask.Flask:
    app, graded = flask.Flask(__name__, static_folder=None), marker.graded
    app.config.update(TRUSTED_HOSTS=[_HOST, "localhost"], MAX_CONTENT_LENGTH=_MAX_REQUEST_BYTES)
    page = flask.Blueprint("page", __name__, url_prefix=f"/{secret}")

    @app.before_request
    def check_secret() -> flask.Response | None:
        if hmac.compare_digest(flask.request.path.split("/")[1].encode(), secret.encode()):
            return None
        return flask.Response(_WRONG_LINK, 403, mimetype="text/plain")

    @app.after_request
    def add_headers(response: flask.Response) -> flask.Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(InputError)
    def refuse(error: InputError) -> tuple[dict[str, str], int]:
        return {"problem": without_names(str(error))}, 400

    def without_names(text: str, at: int | None = None) -> str:
        at = position() if at is None else at
        hider = None if at is None else view().hider(graded.students[at])
        return hider.text(text) if hider else text

    def tab() -> str:
        return flask.request.args.get("tab", "")

    def view() -> View:
        return View(marker, "hide" in flask.request.args, "all" in flask.request.args)

    def position() -> int | None:
        return graded.grading.positions.get(flask.request.args.get("student", ""))

    @page.get("/")
    def frame() -> str:
        results = graded.grading.results
        template = html.environment(TEMPLATES).get_template("marking.html")
        style = html.style_of(results) + html.asset("marking.css", TEMPLATES)
        return template.render(results=results, style=style, hides_names=hides_names)

    @page.get("/marking.js")
    def script() -> flask.Response:
        parts = (
            html.asset("fold.js"),
            html.asset("server.js", TEMPLATES),
            html.asset("marking.js", TEMPLATES),
        )
        return flask.Response("\n".join(parts), mimetype="text/javascript")

    @page.get("/student")
    def student() -> dict[str, str]:
        with lock:
            with contextlib.suppress(InputError):  # `status` tells of it, and looking does no harm.
                graded.refresh()
            shown = view()
            return {"html": shown.render(shown.go(position(), flask.request.args.get("go", "")))}

    @page.get("/students")
    def students() -> list[dict[str, str]]:
        with lock:
            shown = view()
            more = (
                " " if shown.hides_names else f"{one.id} {one.origin.group}"
                for one in graded.students
            )
            return [
                {"key": stamp(one.id), "label": shown.label(at), "more": text.strip()}
                for at, (one, text) in enumerate(zip(graded.students, more, strict=True))
            ]

    @page.get("/status")
    def status() -> dict[str, object]:
        with lock:
            at = position()
            seen = "" if at is None else view().seen(graded.students[at])
        return {"is_current": publisher.is_current, "problem": publisher.problem, "seen": seen}

    @page.post("/change")
    def change() -> tuple[dict[str, str], int]:
        try:
            asked = msgspec.json.decode(flask.request.data, type=_Request)
        except ValueError as error:
            raise InputError(f"That request cannot be read: {error}") from None
        with lock, marker.writing():
            if (at := position()) is None:
                raise InputError("Not saved: this student is no longer in the class.")
            try:
                said = save(asked, graded.students[at])
            except StaleError as error:
                return {"problem": str(error), "html": view().render(at)}, 409
            shown = view().render(view().go(position(), ""))
        publisher.wake()
        return {"said": without_names(said), "html": shown}, 200

    def save(asked: _Request, student: StudentResult) -> str:
        """Makes a change, and returns words for what is now recorded."""
        if asked.seen != view().seen(student):
            raise StaleError(_STALE)
        hider = view().hider(student)
        restored = hider.restored if hider else lambda typed, stored: typed
        draft = Draft(marker, student, asked.is_alone, restored)
        label = asked.change.apply(draft)
        marker.save(draft.file, student.id, label, tab())
        student = graded.students[view().go(position(), "")]
        return f"Saved: {label}. {view().outcome(student, draft.item)}".strip()

    @page.post("/undo")
    def undo() -> dict[str, str]:
        with lock, marker.writing():
            step = marker.undo(tab())
            at = graded.grading.positions.get(stamp(step.student), position())
            shown = view().render(view().go(at, ""))
        publisher.wake()
        return {"said": without_names(f"Undone: {step.label}.", at), "html": shown}

    app.register_blueprint(page)
    return app


@contextlib.contextmanager
def serving(marker: Marker, port: int, hides_names: bool) -> Iterator[tuple[str, Publisher]]:
    """Gives the link. At the end, all that follows from the marks has been written."""
    lock, secret = threading.Lock(), secrets.token_urlsafe(24)
    publisher = Publisher(marker.graded, lock)
    logging.getLogger("werkzeug").setLevel(logging.CRITICAL)  # Its log would hold the secret.
    with _listening(port) as listener:
        app = make_app(marker, publisher, lock, secret, hides_names)
        server = make_server(_HOST, port, app, threaded=True, fd=listener.fileno())
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with publisher.running():
        try:
            yield f"http://{_HOST}:{server.port}/{secret}/", publisher
        finally:
            server.shutdown()


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((_HOST, port))
    except OSError as error:
        raise InputError(
            f"port {port} cannot be used: {os.strerror(error.errno or 0)}; leave out --port"
        ) from None
