"""Prints the interpreter's build configuration as a JavaScript module. A port is published, so paths are left out."""

import json
import sysconfig

variables = sysconfig.get_config_vars()
path_names = sorted(name for name, value in variables.items() if "/" in str(value))
FACTS = {
    "configVariables": {name: value for name, value in sorted(variables.items()) if name not in path_names},
    "pathVariableNames": path_names,
    "platformName": sysconfig.get_platform(),
    "shortVersion": sysconfig.get_python_version(),
}
for name, value in FACTS.items():
    print(f"/** @type {{any}} */\nexport const {name} = {json.dumps(value)};")
