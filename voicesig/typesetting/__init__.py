"""The PDFs that Sayso draws itself: stamps, signature fields and pages, audit certificates."""

from voicesig.typesetting.certificate import Section, audit_certificate
from voicesig.typesetting.freezing import Original, Slot, freeze
from voicesig.typesetting.stamps import MIN_BOX_PT, stamp

__all__ = ["MIN_BOX_PT", "Original", "Section", "Slot", "audit_certificate", "freeze", "stamp"]
