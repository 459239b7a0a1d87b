"""The app's addresses. Each page is a step, for one version of one upload's settings."""

import io
import secrets
from collections import deque
from collections.abc import Callable, Mapping
from importlib.resources import files
from typing import Any

import attrs
from flask import (
    Blueprint,
    Response,
    abort,
    current_app,
    g,
    redirect,
    render_template,
    request,
    send_file,
    url_for,
)
from flask.typing import ResponseReturnValue

import ifsclust as ic
from ifsclust_cli.app import steps, wording
from ifsclust_cli.app.changes import CHANGES
from ifsclust_cli.app.downloads import Outcome, blank_scorecard
from ifsclust_cli.app.jobs import Job
from ifsclust_cli.app.state import Version, clear_caches

MOST_MEGABYTES = 100
_STEP = "/<key>/<any(check, weigh, decide):step>"
routes = Blueprint("app", __name__)


@attrs.define
class Store:
    """All that the running app holds.

    Attributes:
        versions: Every version of each upload's settings, by the upload's key.
        outcomes: The latest results, which are kept for their downloads.
        jobs: The requests that are being worked on, by the names that the script gave them.
        drafts: What each tab has entered but not yet sent, as JSON that only the script reads.
    """

    versions: dict[str, list[Version]] = attrs.Factory(dict)
    outcomes: deque[Outcome] = attrs.Factory(lambda: deque(maxlen=4))
    jobs: dict[str, Job] = attrs.Factory(dict)
    drafts: dict[str, bytes] = attrs.Factory(dict)
    quit: Callable[[], None] = lambda: None

    def open(self, uploaded: Mapping[str, bytes]) -> str:
        self.versions[key := secrets.token_hex(6)] = [Version.first(uploaded)]
        return key


def _store() -> Store:
    store: Store = current_app.extensions["store"]
    return store


def _number() -> int:
    return request.args.get("v", 0, type=int)


def _version(key: str) -> Version:
    versions = _store().versions.get(key, [])
    if not 0 <= _number() < len(versions):
        abort(404, "That file is not open. Open it again from the first screen.")
    return versions[_number()]


def _outcome(version: Version) -> Outcome:
    def progress(now: ic.Progress) -> None:
        g.job.stage = wording.stage(now)

    outcomes = _store().outcomes
    found = next((each for each in list(outcomes) if each.version is version), None)
    if found is None:
        outcomes.append(found := Outcome.of(version, progress, list(outcomes)))
    return found


@routes.before_request
def start_job() -> None:
    g.job = Job()
    if request.endpoint != "app.job" and "Job" in request.headers:
        _store().jobs[request.headers["Job"]] = g.job


@routes.teardown_request
def end_job(_: BaseException | None) -> None:
    if (job := g.get("job")) is None:
        return
    if _store().jobs.get(name := request.headers.get("Job", "")) is job:
        _store().jobs.pop(name, None)
    if job.cancelled:
        clear_caches()


@routes.get("/")
def start() -> str:
    opened = {key: each[0].upload.name for key, each in list(_store().versions.items())}
    return render_template("open.html", step="open", version=None, opened=opened)


@routes.post("/")
def upload() -> ResponseReturnValue:
    uploaded = {f.filename: f.read() for f in request.files.getlist("file") if f.filename}
    if pasted := request.form.get("cells", "").rstrip():
        uploaded["pasted.tsv"] = pasted.encode()
    for example in (files(__package__ or "") / "examples").iterdir():
        if example.name == request.form.get("example"):
            uploaded = {example.name: example.read_bytes()}
    if not uploaded:
        abort(422, "Choose a file, or paste some cells first.")
    return redirect(url_for(".page", key=_store().open(uploaded), step="check", v=0), 303)


@routes.get(_STEP)
def page(key: str, step: str) -> str:
    version = _version(key)
    shown: dict[str, Any] = {"key": key, "step": step, "version": version, "number": _number()}
    # A reload gets an empty frame. The script then asks for the content, as a job it can cancel.
    if "Job" not in request.headers:
        return render_template("base.html", **shown)
    if step == "decide":
        outcome, error = steps.attempt(lambda: _outcome(version))
        shown |= {"result": outcome and outcome.result, "error": error}
        shown["table"] = steps.attempt(version.table)[0]
    else:
        shown |= (steps.check if step == "check" else steps.weigh)(version, request.args)
    return render_template(f"{step}.html", **shown)


@routes.post(_STEP)
def change(key: str, step: str) -> ResponseReturnValue:
    version = CHANGES[request.form["change"]](_version(key), request.form)
    # On Check a sheet may need several changes to come right, so it only has to open. On the later
    # steps, a change that makes the table unreadable is refused.
    if step == "check":
        version.book.grid(version.sheets[0])
    elif (error := steps.attempt(version.table)[1]) and not error.doubts:
        raise error
    versions = _store().versions[key]
    versions.append(version := attrs.evolve(version, previous=_number()))
    view: dict[str, Any] = {
        **request.args.to_dict(),
        "key": key,
        "step": step,
        "v": versions.index(version),
    }
    if request.form["change"] in ("answer", "area", "reading", "afresh"):
        view.pop("line", None)
    if request.form["change"] == "answer":
        view.pop("sheet", None)
    return redirect(url_for(".page", **view), 303)


@routes.get("/<key>/report")
def report(key: str) -> Response:
    # The page brings its own policy, and the sandbox keeps it apart from the app.
    policy = "sandbox allow-scripts; frame-ancestors 'self'"
    return Response(_outcome(_version(key)).page, headers={"Content-Security-Policy": policy})


@routes.get("/<key>/download/<any(html, xlsx, json, toml, table):kind>")
def download(key: str, kind: str) -> Response:
    version = _version(key)
    if kind == "table":
        return _attachment(version.upload.files[version.upload.name], version.upload.name)
    ending = {"xlsx": "-result.xlsx", "json": "-model.json"}.get(kind, f".{kind}")
    return _attachment(_outcome(version).file(kind), version.file_name(ending))


@routes.get("/scorecard.xlsx")
def scorecard() -> Response:
    return _attachment(blank_scorecard(), "scorecard.xlsx")


def _attachment(content: bytes, name: str) -> Response:
    name = "".join(filter(str.isprintable, name))
    return send_file(io.BytesIO(content), as_attachment=True, download_name=name)


@routes.route("/job", methods=["GET", "DELETE"])
def job() -> Response:
    jobs, name = _store().jobs, request.headers.get("Job", "")
    if request.method == "DELETE" and (cancelled := jobs.pop(name, None)):
        cancelled.cancel()
    return Response(found.stage if (found := jobs.get(name)) else "", mimetype="text/plain")


@routes.route("/drafts", methods=["GET", "PUT"])
def drafts() -> Response:
    kept, tab = _store().drafts, request.headers["Tab"]
    if request.method == "PUT":
        kept[tab] = request.get_data()
        return Response(status=204)
    return Response(kept.get(tab, b"{}"), mimetype="application/json")


@routes.post("/quit")
def close() -> Response:
    response = Response(render_template("closed.html", step="closed", version=None))
    response.call_on_close(_store().quit)
    return response
