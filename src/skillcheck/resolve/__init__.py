"""Reference x scopes x time -> Found | Changed | Gone | NotIn | Unknown. It makes no message."""
