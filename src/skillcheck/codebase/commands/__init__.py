"""What a command line can be given: options, subcommands, targets, scripts, extras and markers."""
