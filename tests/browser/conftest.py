from contextlib import contextmanager

import pytest

from tests.support.servers import serving_folder


@pytest.fixture
def visit(browser):
    @contextmanager
    def opened(site, base="/", **context):
        with (
            serving_folder(site.out, base) as origin,
            browser.new_context(base_url=origin + base, **context) as session,
        ):
            site.build(site_url=origin + base)
            page, strays = session.new_page(), []
            page.on(
                "request",
                lambda request: request.url.startswith((origin, "data:")) or strays.append(request.url),
            )
            page.on("response", lambda response: response.status < 400 or strays.append(response.url))
            page.on("pageerror", strays.append)
            yield page
            assert strays == []

    return opened
