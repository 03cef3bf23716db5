"""What an audit found: as facts for a program, and as lines for a person."""

from base64 import b64encode
from datetime import UTC, datetime
from typing import Any

from bca.audit.receipts import Receipt
from bca.audit.uses import Use
from bca.audit.verify import Audit
from bca.protocol.manifest import Manifest
from bca.protocol.rates import rates_in_words

Report = tuple[dict[str, Any], list[str]]


def of_log(audit: Audit, *, uses: int | None) -> Report:
    signed, root = audit.checkpoint, b64encode(audit.checkpoint.root).decode()
    facts = {
        "origin": signed.origin,
        "records": signed.size,
        "root": root,
        "erased": audit.erased,
        "since": audit.since and audit.since.size,
        "uses": uses,
        "demo": audit.is_demo,
    }
    lines = [f"All {signed.size:,} records of {signed.origin} are as signed. Root: {root}"]
    if audit.erased:
        lines.append(f"Erased bodies: {audit.erased:,}. An erasure in the log names each.")
    if uses is not None:
        lines.append(f"Uses of a voice: {uses:,}. Each had consent and a valid manifest.")
    if audit.since:
        lines.append(f"It extends the earlier checkpoint, at {audit.since.size:,} records.")
    else:
        lines.append(
            "Without --since, a log that its operator rewrote and signed again passes too."
        )
    if audit.is_demo:
        lines.append("This is a demo authority, which proves nothing.")
    return facts, lines


def of_receipt(receipt: Receipt) -> Report:
    facts = receipt.model_dump(include={"index", "type", "time", "body"})
    return facts | {"records": receipt.size, "root": receipt.root}, [
        f"Record {receipt.index} is in the log, under its checkpoint at {receipt.size:,} records.",
        f"{receipt.type} at {receipt.time}",
        receipt.body or "It has no body, so this shows only its type and time.",
    ]


def of_uses(uses: list[Use], audit: Audit, *, ever: int) -> Report:
    manifests = {use.manifest.jti: use.manifest for use in uses if use.manifest}
    facts = {
        "records": audit.checkpoint.size,
        "uses": [_use_facts(use) for use in uses],
        "manifests": {jti: _manifest_facts(each) for jti, each in manifests.items()},
    }
    lines = [f"The log is whole: {audit.checkpoint.size:,} records. Uses found: {len(uses):,}."]
    if not ever:
        lines.append("The log has none for this id. Check it: a person has one for each verifier.")
    if audit.erased:
        lines.append(f"Erased records, which no longer say whose they were: {audit.erased:,}.")
    numbers = {jti: str(number) for number, jti in enumerate(manifests, 1)}
    if uses:
        head = ("Time (UTC)", "Category", "Requester", "Purpose", "Outcome", "Manifest", "Check")
        lines += ["", *_table([head, *(_use_row(use, numbers) for use in uses)])]
    for jti, manifest in manifests.items():
        lines += ["", *_manifest_lines(numbers[jti], manifest)]
    return facts, lines


def _use_facts(use: Use) -> dict[str, Any]:
    plain = ("id", "index", "pseudonym", "service", "category", "requester", "purpose", "consent")
    return {
        **{name: getattr(use, name) for name in (*plain, "outcome", "reason", "faults")},
        "time": use.time.isoformat(),
        "manifest": use.manifest and use.manifest.jti,
    }


def _use_row(use: Use, numbers: dict[str, str]) -> tuple[str, ...]:
    in_order = "needs no consent" if use.consent is None else "consent and manifest valid"
    return (
        f"{use.time:%Y-%m-%d %H:%M:%S}",
        use.category,
        use.requester or "Sayso",
        use.purpose or "",
        use.outcome or "open",
        numbers[use.manifest.jti] if use.manifest else "none",
        " ".join(fault.text for fault in use.faults) or in_order,
    )


def _manifest_facts(manifest: Manifest) -> dict[str, Any]:
    schemas = {"service": {"input_schema", "output_schema"}}
    return manifest.model_dump(mode="json", exclude=schemas)


def _manifest_lines(number: str, manifest: Manifest) -> list[str]:
    service = manifest.service
    first, last = (datetime.fromtimestamp(each, UTC) for each in (manifest.iat, manifest.exp))
    how = "self-certified" if manifest.self_certified else "certified by an officer"
    return [
        f"Manifest {number}: {manifest.jti}, {how}, {first:%Y-%m-%d} to {last:%Y-%m-%d}",
        f"  {service.name} ({service.id}), by {service.provider}",
        f"  May {', '.join(each.category for each in service.functions)}",
        f"  Engine {service.engine}, digest {service.digest}",
        f"  {rates_in_words(manifest.error_rates)}",
    ]


def _table(rows: list[tuple[str, ...]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)) for row in rows]
