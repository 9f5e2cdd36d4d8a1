import logging
import sys

logging.basicConfig(stream=sys.stdout, level=logging.INFO, format="%(levelname)-8s %(name)s: %(message)s")
log = logging.getLogger("a.b")
log.addHandler(logging.NullHandler())
log.debug("hidden")
log.warning("%s of %d", "one", 2)
logging.getLogger("a").setLevel("DEBUG")
log.debug("%(k)r", {"k": "v"})
print(log, log.isEnabledFor(logging.DEBUG), log.parent.name)

handler = logging.StreamHandler(sys.stdout)
handler.setFormatter(
    logging.Formatter("{levelname} {name} {threadName} {user} {message}", style="{", defaults={"user": "-"})
)
audit = logging.getLogger("audit")
audit.addHandler(handler)
audit.propagate = False
logging.LoggerAdapter(audit.getChild("login"), {"user": "ann"}).error("%d tries", 3)
print(logging.getLevelNamesMapping())
if sys.version_info >= (3, 13):
    handler.name = "console"
    print(audit.getChildren(), logging.getHandlerByName("console") is handler, "console" in logging.getHandlerNames())
    logging.LoggerAdapter(audit, {"user": "ann"}, merge_extra=True).error("merged", extra={"user": "bob"})
