import pypdfium2
import pytest

from tests.support.trials import gaussian_trials
from voicelab.report import write_html
from voicelab.trials import Evaluation

pytestmark = pytest.mark.browser


def test_the_report_fits_a_phone_loads_nothing_and_prints_its_folded_plots(chromium, tmp_path):
    conditions = ["clean", "noise", "room", "phone", "opus", "fast", "a-very-long-name-" * 4]
    trials = tuple(gaussian_trials(corpus="x" * 80, condition=name) for name in conditions)
    report = tmp_path / "report.html"
    write_html(Evaluation(trials=trials), report)

    with chromium[0].new_context(viewport={"width": 360, "height": 800}) as context:
        page, requests, complaints = context.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(report.as_uri())

        assert (requests, complaints) == ([report.as_uri()], [])
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert page.get_by_role("img", name="Error against threshold").count() == 4
        printed = pypdfium2.PdfDocument(page.pdf(format="A4"))
    text = "".join(sheet.get_textpage().get_text_range() for sheet in printed)
    assert text.count("Error against threshold") == len(conditions)
