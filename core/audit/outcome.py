"""What an audit leaves behind."""

from dataclasses import dataclass

from core.audit.case_map import CaseMap
from core.audit.multimodal import Multimodal
from core.documents import Document, Heading
from core.evaluation.wording import SYNTHETIC
from core.prediction.card import AuditResult

PIXELS = Heading("What the pixels give away")


@dataclass(frozen=True)
class Audit:
    result: AuditResult  # for the first score
    report: Document
    case_map: CaseMap | None
    multimodal: Multimodal | None

    @property
    def whole_report(self) -> Document:
        """With the map, which a page draws in its own way."""
        blocks = list(self.report.blocks)
        if self.case_map:
            chart = self.case_map.chart()
            blocks.insert(
                blocks.index(PIXELS) + 1, chart.marked(SYNTHETIC) if self.result.synthetic else chart
            )
        return Document(self.report.title, blocks)
