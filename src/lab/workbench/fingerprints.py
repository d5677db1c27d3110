"""Fingerprints, by which a sweep knows that a stored run need not be made again.

A job's fingerprint covers all that is known before it runs. Which modules it imports is known
only afterwards, so a stored run's fingerprint is its job's, with those modules' signatures added.
"""

import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path

from lab import modules
from lab.workbench.job import Job
from lab.workbench.sources import input_files
from lab.workbench.versions import library_digests, module_digests


def job_fingerprints(jobs: list[Job]) -> list[str]:
    """For each job, a digest of the library, the packages, the notebook, data and settings."""
    environment = [library_digests(), modules.installed_packages(), os.environ.get("PYTHONPATH")]
    credits_by_input = {}  # a sweep's jobs mostly read the same data, which is slow to digest
    fingerprints = []
    for job in jobs:
        code = module_digests(job.notebook)
        if not job.notebook.is_shipped:  # from elsewhere, an import could find another module
            code += [str(job.notebook.folder), str(Path.cwd())]

        inputs = repr([job.notebook, job.source, input_files(job.notebook, job.settings)])
        if inputs not in credits_by_input:
            credits_by_input[inputs] = job.source.credits(job.notebook, job.settings)

        facts = [environment, code, job.source.columns, credits_by_input[inputs], job.settings]
        content = json.dumps(facts).encode() + b"".join(job.files.values())
        fingerprints.append(hashlib.sha256(content).hexdigest())
    return fingerprints


def run_fingerprint(job_fingerprint: str, module_signatures: Iterable[str]) -> str:
    """The fingerprint that is stored with a finished run."""
    return hashlib.sha256("".join([job_fingerprint, *module_signatures]).encode()).hexdigest()
