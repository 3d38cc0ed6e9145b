"""Reference x scopes x time -> Found | Changed | Gone | NotIn | Unknown. No message is made here."""
