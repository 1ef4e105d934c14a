"""A lesson's slides are its own page, which _static/slides.js shows a screen at a time."""


def slides_of(page: str) -> str:
    return f"{page}-slides.html"


def as_slides(html: bytes) -> bytes:
    return html.replace(b"<body ", b"<body data-slides ", 1)
