"""What the tests in a browser share."""


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def downloaded(page, name):
    with page.expect_download() as waiting:
        press(page, name)
    return waiting.value.path()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


class Held:
    """Holds a route's requests back until the test lets each go."""

    def __init__(self, page, pattern):
        self.page, self.waiting = page, []
        page.route(pattern, lambda route: self.waiting.append(route))

    def until(self, count):
        for _ in range(1000):
            if len(self.waiting) >= count:
                return
            self.page.wait_for_timeout(20)
        raise AssertionError("the request was never sent")

    def release(self, at=0):
        with self.page.expect_request_finished(lambda sent: sent == self.waiting[at].request):
            self.waiting[at].continue_()
        self.page.wait_for_timeout(200)
