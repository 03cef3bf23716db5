"""`python -m benchmarks [NAME...]`: run the named benchmarks, or all that measure speed."""

import subprocess
import sys

_MODULES = {
    "voice": "check_cost",
    "verifier": "verifier_throughput",
    "signature": "signature_cost",
    "pages": "page_scaling",
    "log": "log_scaling",
}
_OF_SPEED = list(_MODULES)
_MODULES["adaptation"] = "adaptation_gain"

names = sys.argv[1:] or _OF_SPEED
if not set(names) <= set(_MODULES):
    sys.exit(f"The benchmarks are: {', '.join(_MODULES)}.")
failed = False
for name in names:
    print(f"\n== {name} ==", flush=True)
    # A process each, so that none inherits another's memory, threads or instance.
    command = [sys.executable, "-m", f"benchmarks.{_MODULES[name]}"]
    failed |= subprocess.call(command) != 0  # noqa: S603
sys.exit(failed)
