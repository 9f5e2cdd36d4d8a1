"""A match is made again by matching at its start. A pattern is one of the canonical values."""

VALUES = {
    "re:Match": {
        "read": ["re", "string", "start()", "endpos", "end()", "groups()"],
        "give": ["", "", "", "", "-", "-"],
        "method": "match",
    }
}
