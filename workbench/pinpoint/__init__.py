"""From calls and traces to a verdict, findings and their causes."""
