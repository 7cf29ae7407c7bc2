"""PDFs that are drawn for a test, and how they are read."""

import io

from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfgen.canvas import Canvas

from onlyif.documents.blocks import extract, to_units
from onlyif.documents.pdf.reading import pdf_blocks
from onlyif.documents.units import outline


class Sheet(Canvas):
    """A4, with places measured from the bottom left. Text is stored in the order in which it is put."""

    def __init__(self):
        self._saved = io.BytesIO()
        super().__init__(self._saved)

    def put(self, x, y, words, *, size=10, bold=False, font=None, centred=False):
        self.setFont(font or ("Helvetica-Bold" if bold else "Helvetica"), size)
        (self.drawCentredString if centred else self.drawString)(x, y, words)

    def put_all(self, lines, *, by_line=False):
        """`by_line` stores them across the page, and not a column at a time."""
        for x, y, words in sorted(lines, key=lambda line: (-line[1], line[0])) if by_line else lines:
            self.put(x, y, words.strip("*"), bold=words.startswith("*"))

    def picture(self, image, x, y, width, height):
        self.drawImage(ImageReader(image), x, y, width, height)

    @property
    def data(self):
        self.save()
        return self._saved.getvalue()


def column(x, y, width, *passages, gap=6):
    """The lines of passages that are set one under another. One in *stars* is bold."""
    lines = []
    for passage in passages:
        for words in simpleSplit(passage, "Helvetica", 10, width):
            lines.append((x, y, words))
            y -= 12
        y -= gap
    return lines


def scan(*lines, size=(1240, 1754), paper=250):
    image = Image.new("L", size, paper)
    for number, words in enumerate(lines):
        place = (size[0] // 9, size[1] // 6 + 36 * number)
        ImageDraw.Draw(image).text(place, words, fill=20, font=ImageFont.load_default(26))
    return image


def units_of(data):
    text, blocks = extract(block for block in pdf_blocks(data, "a.pdf")[0] if not block.is_skipped)
    return to_units(blocks, text, "a.pdf")


def read(data):
    """As a model is shown it, one unit to a line. Each that is in doubt ends with "(?)"."""
    return [outline([unit]) + (" (?)" if unit.doubt else "") for unit in units_of(data)]
