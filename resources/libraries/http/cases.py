import http
import sys
from http import HTTPStatus


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


show(lambda: (HTTPStatus(404), HTTPStatus.OK.phrase, HTTPStatus.OK == 200, str(HTTPStatus.OK)))

print(http.HTTPMethod.GET, repr(http.HTTPMethod("PUT")), http.HTTPStatus(413).phrase)
if sys.version_info >= (3, 12):
    print(http.HTTPStatus.OK.is_success, http.HTTPStatus(503).is_client_error)
