"""The web server, and the guards that keep bids on this computer."""

import io
import secrets
import socket
import threading
import traceback
import webbrowser
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

import click
from flask import Flask, Request, Response, abort, redirect, request
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge
from werkzeug.serving import make_server

import ifsclust as ic
from ifsclust_cli.app import wording
from ifsclust_cli.app.routes import MOST_MEGABYTES, Store, routes

_HOST = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    # Otherwise the browser would keep the bids on disk.
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _InMemory(Request):
    """Werkzeug would write a large upload to a temporary file."""

    def _get_file_stream(self, *_: Any, **__: Any) -> io.BytesIO:
        return io.BytesIO()


def serve(files: Mapping[str, bytes], port: int, browse: bool) -> None:
    """Run until the user quits."""
    store, token = Store(), secrets.token_urlsafe(24)
    start = f"/{store.open(files)}/check" if files else "/"
    # Other users can see a browser's command line, so the token that it holds works only once.
    once = [secrets.token_urlsafe(24)]
    try:
        listener = socket.create_server((_HOST, port))
    except OSError:
        raise ic.InputError(f"Port {port} is not free. Give another, or leave it out.") from None
    with listener:
        port = listener.getsockname()[1]
        app = _app(store, port, token, once)
        server = make_server(_HOST, port, app, threaded=True, fd=listener.fileno())
    address = f"http://{_HOST}:{port}{start}?token="
    click.echo(address + token)
    if browse:
        # A browser that runs in the terminal would keep the server from starting.
        threading.Thread(target=webbrowser.open, args=[address + once[0]], daemon=True).start()
    store.quit = server.shutdown
    server.serve_forever(poll_interval=0.1)


def _app(store: Store, port: int, token: str, once: list[str]) -> Flask:
    app = Flask(__package__ or "")
    most = MOST_MEGABYTES * 10**6
    app.config.update(MAX_CONTENT_LENGTH=most, MAX_FORM_MEMORY_SIZE=most, MAX_FORM_PARTS=100_000)
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(wording=wording, most_megabytes=MOST_MEGABYTES)
    app.request_class = _InMemory
    app.extensions["store"] = store
    app.register_blueprint(routes)

    # A cookie would be sent to every other server on this computer, so each address has the token.
    @app.url_defaults
    def add_token(_: str, values: dict[str, Any]) -> None:
        values["token"] = token

    @app.before_request
    def guard() -> ResponseReturnValue | None:
        if request.host not in (f"{_HOST}:{port}", f"localhost:{port}"):
            abort(403, "The app answers only at its own address.")
        if request.origin not in (None, f"http://{request.host}"):
            abort(403, "The app answers only its own pages.")
        given = request.args.get("token", "").encode()
        if once and secrets.compare_digest(given, once[0].encode()):
            once.clear()
            return redirect(f"{request.path}?{urlencode({'token': token})}")
        if not secrets.compare_digest(given, token.encode()):
            abort(403, "Open the whole address that ifsclust app printed, or start the app again.")
        return None

    @app.after_request
    def add_headers(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        response.headers["Cache-Control"] = _HEADERS["Cache-Control"]
        return response

    @app.errorhandler(Exception)
    def refuse(error: Exception) -> Response:
        """The script shows this text in place, and leaves the page as it was."""
        if isinstance(error, RequestEntityTooLarge):
            status, text = 413, wording.too_large(MOST_MEGABYTES)
        elif isinstance(error, HTTPException):
            status, text = error.code or 500, error.description or ""
        elif isinstance(error, ic.InputError):
            status, text = 422, wording.plain(str(error))
        else:
            traceback.print_exception(error)
            status, text = 500, f"That failed, and nothing was changed. The cause: {error!r}"
        return Response(text, status, mimetype="text/plain")

    return app
