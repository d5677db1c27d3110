"""A web server for tests, which logs nothing."""

from http.server import SimpleHTTPRequestHandler


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass
