import email
from datetime import UTC, datetime
from email import utils


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


show(
    lambda: (
        utils.format_datetime(datetime(2020, 1, 2, tzinfo=UTC), usegmt=True),
        utils.parsedate_to_datetime("Thu, 2 Jan 2020 03:04:05 +0100"),
        utils.parseaddr("A B <a@b.test>"),
    )
)
message = email.message_from_string("Subject: hi\nContent-Type: text/plain; charset=utf-8\n\nbody")
show(lambda: (message["subject"], message.get_content_charset(), message.get_payload(), message.items()))
