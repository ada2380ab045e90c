import numpy as np

from explorer.export.paper_pdf import _pages
from explorer.model.prose import Text
from explorer.teaching.paper import Paper, Section


def test_a_paper_shrunk_to_one_page_is_in_the_middle_of_it(qapp):
    def pages(paragraphs):
        return list(_pages(Paper("Title", "", [Section("", [Text("i " * 400)] * paragraphs)])))

    page = [page for page in (pages(count)[0] for count in range(10, 22)) if page.shrink < 1][-1]
    inked = np.flatnonzero((np.asarray(page.pixels())[:-100] < 200).any(axis=(0, 2)))
    assert page.shrink < 0.95 and abs(inked[0] - (page.width - inked[-1])) < 12
