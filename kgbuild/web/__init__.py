"""The workbench, the SPARQL endpoint and the JSON API."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

from kgbuild.api import DEFAULT_PIPELINE
from kgbuild.knowledge import DEFAULT_STORE
from kgbuild.web.jobs import Limits

log = logging.getLogger(__name__)

HOST, PORT, TIMEOUT = "127.0.0.1", 8000, Limits().seconds


def serve(
    store: str | Path = DEFAULT_STORE,
    *,
    host: str = HOST,
    port: int = PORT,
    allow_hosts: Sequence[str] = (),
    timeout: float = TIMEOUT,
    pipeline: str | Path = DEFAULT_PIPELINE,
    model: str | Path | None = None,
) -> None:
    """Serves a store until it is interrupted. `timeout` is a query's, in seconds; `pipeline`
    and `model` are for `/api/extract`."""
    from kgbuild.web.app import listen, make_app, server
    from kgbuild.web.bench import Bench

    bench = Bench(Path(store), pipeline, model)
    bench.latest()  # A missing store is refused before the port is taken.
    with listen(host, port) as listener, suppress(KeyboardInterrupt), bench.kept_warm():
        address, port = listener.getsockname()[:2]
        if not ip_address(address).is_loopback:
            log.warning(
                "There is no login: whoever reaches this port can read and correct the store."
            )
        app = make_app(bench, Limits(timeout), [host, *allow_hosts])
        shown = f"[{host}]" if ":" in host else host
        log.info(
            "The workbench is at http://%s:%d/, and SPARQL at /sparql. Ctrl+C stops it.",
            shown,
            port,
        )
        server(app).run([listener])
