"""The tree-sitter grammars of JavaScript and TypeScript."""

from functools import cache

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Language


@cache
def javascript_language() -> Language:
    return Language(tree_sitter_javascript.language())


@cache
def typescript_language() -> Language:
    return Language(tree_sitter_typescript.language_typescript())
