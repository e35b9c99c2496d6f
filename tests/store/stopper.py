"""For each line of input, runs a build and stops it. Forking saves the imports each time."""

import json
import os
import resource
import signal
import sys
from pathlib import Path

import msgspec

import kgbuild.store.writer
from kgbuild.annotation import Annotation
from kgbuild.extract.extractor import Extractor
from kgbuild.language.keys import digest, term_key

READY = msgspec.json.decode(Path("ready.json").read_bytes(), type=dict[str, Annotation])


def annotate(self, document, report):
    print(document.name, end=" ", flush=True)
    return READY[document.text]


def build(names, step=0, seconds=0, file_size=2**40):
    """Is killed before its `step`th change to a file, or after `seconds` of processor time."""

    def count(event, arguments):
        nonlocal step
        is_write = event == "open" and ".partial" in str(arguments[0])
        if is_write or event in ("os.rename", "os.remove", "os.rmdir"):
            step -= 1
            if not step:
                os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(count)
    resource.setrlimit(resource.RLIMIT_FSIZE, (file_size, file_size))
    signal.setitimer(signal.ITIMER_PROF, seconds)  # Unhandled, it is as sudden as SIGKILL.
    try:
        kgbuild.build(names, pipeline="bare.toml")
    except kgbuild.KgbuildError as error:
        os._exit(1 if "cannot be written" in str(error) else 2)
    os._exit(0)


sys.dont_write_bytecode = True
Extractor.annotate, Extractor.fingerprint = annotate, lambda self, text, markups: digest(text)
term_key("船")  # Loads the dictionary.
for line in sys.stdin:
    if not os.fork():
        build(**json.loads(line))
    _, status, usage = os.wait3(0)
    print(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, flush=True)
