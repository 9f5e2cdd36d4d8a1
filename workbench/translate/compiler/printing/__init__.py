"""From the tree to the text of ES modules. No other stage makes or reads text."""
