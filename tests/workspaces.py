"""Opens a workspace as the grader does, with no suite around it."""

import dataclasses
import multiprocessing
import os
import shutil
import subprocess
from concurrent.futures import ProcessPoolExecutor
from ctypes import CDLL

from grader.run.machine import open_machine
from grader.run.workspace import Workspace
from grader.spec.model import Limits, Spec

NOBODY = 65534
_SET_DUMPABLE = 4


def machine_for(sandbox=True):
    machine = open_machine(Spec(format=1, name="workspace", rubric=()), sandbox)
    assert machine.has_sandbox == sandbox, machine.sandbox_problem
    return machine


def allows_own_tmp():
    """Says whether this kernel lets a user make mounts, as a tool that is not ours finds."""
    probe = ["unshare", "-Urm", "mount", "-t", "tmpfs", "tmpfs", "/tmp"]
    return (
        bool(shutil.which("unshare")) and not subprocess.run(probe, capture_output=True).returncode
    )


def open_workspace(scratch, files=None, sandbox=True):
    return Workspace(machine_for(sandbox), Limits(), scratch, files or {})


def run_script(root, script, files=None, sandbox=True, user=None, cpu_seconds=60, **options):
    """Runs a shell script in a new workspace under `root`, with the grader as `user` if given."""
    machine = machine_for(sandbox)
    if user is None:
        return _run(machine, root, script, files, cpu_seconds, options)
    machine = dataclasses.replace(machine, launcher=shutil.copy(machine.launcher, root))
    for path in (root, *root.rglob("*")):
        os.lchown(path, user, user)
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork"), _become, [user]) as pool:
        return pool.submit(_run, machine, root, script, files, cpu_seconds, options).result()


def _become(user):
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)
    CDLL(None).prctl(_SET_DUMPABLE, 1)  # As after a login.


def _run(machine, root, script, files, cpu_seconds, options):
    with Workspace(machine, Limits(), root, files or {}) as workspace:
        if options.pop("own_tmp", False):
            workspace.try_own_tmp()
            assert workspace.has_own_tmp
        return workspace.run(["/bin/sh", "-c", script], machine.access(), cpu_seconds, **options)
